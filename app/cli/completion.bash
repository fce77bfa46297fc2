# shellcheck shell=bash disable=SC2154 # completion.c writes the tables that come before this
#
# A flag or setting has a list of offers: words to complete as they are, and these.
#   @value            it takes a value at all
#   @folder           folders
#   @read, @write     files too, only with the listed .extensions if there are any
#   @built-in         the files of the shipped scenes
#   @setting, @sweep  SECTION.KEY=VALUE, or several values with commas
#   @can              the scene's cans
# _aerosol_sim_scenes has the cans and parts of each shipped scene. No typed text is evaluated.

# Splits the line up to the cursor into `words`, without their quotes. Bash replaces only the end
# of the last one, after a = or : or an open `quote`. That end is `raw` as it was typed, and what
# stays before it is `kept`.
_aerosol_sim_split() {
    local line=${COMP_LINE:0:COMP_POINT} i letter word='' is_word='' opened=0 before='' start=0
    for ((i = 0; i < ${#line}; i++)); do
        letter=${line:i:1}
        if [[ $letter == "$quote" ]]; then
            quote=''
        elif [[ $letter == \\ && (! $quote || $quote${line:i+1:1} == \"[\"\\\$\`]) ]]; then
            i=$((i + 1)) word+=${line:i:1}
        elif [[ $quote ]]; then
            word+=$letter
        elif [[ $letter == [\"\'] ]]; then
            quote=$letter opened=$((i + 1)) before=$word
        elif [[ $letter == [[:space:]\<\>] ]]; then
            [[ $is_word ]] && words+=("$word")
            [[ $letter == [\<\>] ]] && words+=("$letter")
            word='' is_word='' kept='' start=$((i + 1))
            continue
        elif [[ $letter == @ && $COMP_WORDBREAKS == *@* ]]; then
            kept=$word start=$i word+=@
        else
            word+=$letter
            [[ $letter == [=:] && $COMP_WORDBREAKS == *"$letter"* ]] && kept=$word start=$((i + 1))
        fi
        is_word=1
    done
    words+=("$word")
    [[ $quote ]] && kept=$before start=$opened
    raw=${line:start}
}

# Offers those of the arguments that start with `typed`, the end of the word that is left to match.
_aerosol_sim_offer() {
    local offer
    for offer; do
        [[ $offer == "$typed"* ]] || continue
        offer=${offer:${#typed}}
        [[ $quote ]] || offer=${offer// /\\ }
        COMPREPLY+=("$raw$offer")
    done
}

# Prints the names that start with $1, each with a zero byte. A subshell keeps the user's options.
_aerosol_sim_list() (
    set +f
    shopt -s nullglob
    shopt -u failglob nocaseglob dotglob
    for name in "$1"*; do
        printf '%s\0' "$name"
    done
)

# Adds to `names` the folders and files that suit the offers in $1. `lead` comes before `typed`.
_aerosol_sim_find_files() {
    local path=$typed name extension
    [[ $typed == \~/* && ! $lead && ! $quote ]] && path=$HOME${typed:1}
    while IFS= read -rd '' name; do
        if [[ -d $name ]]; then
            # Bash adds the slash if it sees the whole name.
            [[ $lead == "$kept" ]] || name+=/
        elif [[ $1 == *' @folder '* ]]; then
            continue
        elif [[ $1 == *' .'* ]]; then
            extension=${name##*.}
            [[ $1 == *" .${extension,,} "* ]] || continue
        fi
        names+=("$typed${name:${#path}}")
    done < <(_aerosol_sim_list "$path")
}

# Offers the values that the list of offers in $1 stands for.
_aerosol_sim_offer_values() {
    local listed offer plain=() names=() lead=${word:0:${#word}-${#typed}}
    read -ra listed <<<"$1"
    for offer in "${listed[@]}"; do
        if [[ $offer == .* ]]; then
            [[ $1 == *@write* && ${typed##*/} == ?*.* && ${typed%.*}$offer == "$typed"* &&
                ! -e ${typed%.*}$offer ]] && names+=("${typed%.*}$offer")
        elif [[ $offer == @built-in && $typed == builtin:* ]]; then
            plain+=("${_aerosol_sim_built_in[@]}")
        elif [[ $offer != @* ]]; then
            plain+=("$offer")
        fi
    done
    if [[ $1 =~ @(folder|read|write) ]]; then
        if [[ $raw == *\$* || $typed =~ ^~[^/] ]]; then # only bash may expand these
            compopt -o default 2>/dev/null
            return
        fi
        _aerosol_sim_find_files "$1 "
    fi
    if ((${#names[@]} == 0)); then
        _aerosol_sim_offer "${plain[@]}"
        return
    fi
    compopt -o filenames 2>/dev/null # so bash quotes them
    for offer in "${names[@]}" "${plain[@]}"; do
        [[ $offer == "$typed"* ]] || continue
        offer=$lead$offer
        COMPREPLY+=("${offer:${#kept}}")
    done
}

# Fills `sections` with the cans and parts, as can.NAME, of the scene that the line gives.
_aerosol_sim_find_sections() {
    local config=sunset i given name found=() earlier=("${words[@]:0:${#words[@]}-1}" '')
    [[ -f config.ini ]] && config=config.ini
    for ((i = 1; i < ${#words[@]} - 1; i++)); do
        given=${earlier[i]}
        [[ $given == --*=* ]] || given+="=${earlier[i + 1]}"
        [[ $given == --config=* ]] && config=${given#*=}
        [[ $given =~ ^--set=((can|part)\.[^=]+)$ ]] && found+=("${BASH_REMATCH[1]}")
    done
    [[ $config == \~/* ]] && config=$HOME${config:1}
    if [[ -f $config ]]; then
        mapfile -t -O ${#found[@]} found < <(LC_ALL=C sed -nE \
            's/^[^[;#=]*\[\s*(can|part)\s*\.\s*([^]]*[^] ]).*/\L\1\E.\2/Ip' <"$config")
    elif [[ $config ]]; then
        for name in "${!_aerosol_sim_scenes[@]}"; do
            [[ $name == "${config,,}" ]] || continue
            read -ra sections <<<"${_aerosol_sim_scenes[$name]}"
        done
    fi
    for name in "${found[@]}"; do
        [[ $name =~ ^[[:alnum:]\ ._+-]+$ ]] && sections+=("$name") # others would need quotes
    done
}

# Offers the sections, or the keys once only one section is left.
_aerosol_sim_offer_keys() {
    local key head sections=() heads=() keys=()
    _aerosol_sim_find_sections
    [[ $typed == ?*.?*.* ]] && sections=("${typed%.*}")
    for head in "${!_aerosol_sim_settings[@]}" "${sections[@]/%/.}"; do
        head=${head%.*}.
        [[ $head == "$typed"* || $typed == "$head"* ]] || continue
        [[ " ${heads[*]} " == *" $head "* ]] || heads+=("$head")
    done
    if ((${#heads[@]} != 1)); then
        _aerosol_sim_offer "${heads[@]}"
        return
    fi
    head=${heads[0]}
    for key in "${!_aerosol_sim_settings[@]}"; do
        [[ $key == "${head%%.*}".* ]] && keys+=("$head${key##*.}=")
    done
    _aerosol_sim_offer "${keys[@]}"
}

# $1 has the flag's offers.
_aerosol_sim_offer_setting() {
    local key known
    if [[ $typed != *=* ]]; then
        _aerosol_sim_offer_keys
        return
    fi
    key=${typed%%=*} typed=${typed#*=}
    [[ $key == *.*.* ]] && key="${key%%.*}.*.${key##*.}"
    if [[ $1 == *@sweep* ]]; then
        typed=${typed##*,}
        compopt -o nospace 2>/dev/null
    fi
    for known in "${!_aerosol_sim_settings[@]}"; do
        [[ $known == "${key,,}" ]] && _aerosol_sim_offer_values "${_aerosol_sim_settings[$known]}"
    done
}

_aerosol_sim() {
    local IFS=$' \t\n' words=() quote='' kept='' raw='' flag offers='' sections=()
    COMPREPLY=()
    _aerosol_sim_split
    ((${#words[@]} > 1)) || return 0
    local word=${words[-1]} previous=${words[-2]}
    local typed=$word
    [[ $word == --*=* ]] && previous=${word%%=*} typed=${word#*=}
    for flag in "${!_aerosol_sim_flags[@]}"; do
        [[ $flag == "$previous" ]] && offers=${_aerosol_sim_flags[$flag]}
    done
    if [[ $previous == [\<\>] ]]; then
        compopt -o default 2>/dev/null
    elif [[ $offers == *@setting* || $offers == *@sweep* ]]; then
        _aerosol_sim_offer_setting "$offers"
    elif [[ $offers == *@can* ]]; then
        _aerosol_sim_find_sections
        for flag in "${sections[@]}"; do
            [[ $flag == can.* ]] && _aerosol_sim_offer "${flag#can.}"
        done
    elif [[ $offers ]]; then
        _aerosol_sim_offer_values "$offers"
    elif [[ $typed == "$word" ]]; then
        _aerosol_sim_offer "${!_aerosol_sim_flags[@]}"
    fi
    [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[=./] ]] && compopt -o nospace 2>/dev/null
    return 0
}

complete -F _aerosol_sim aerosol_sim
