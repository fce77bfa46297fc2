#!/usr/bin/env bash
# A compiler launcher that notes its command in $COMMANDS, and takes the object from $OBJECTS if that
# has one. A test can then build all of the project again, without the minutes of compiling.
echo "$*" >>"$COMMANDS"
arguments=("$@")
while [[ $1 != -o ]]; do
    shift
done
built=$OBJECTS/${2##*CMakeFiles/}
if [[ -f $built ]]; then
    exec cp "$built" "$2"
fi
exec "${arguments[@]}"
