foreach(name frame_clock library orientation polygon stroke_queue video)
  aerosol_test(${name} SOURCES test_${name}.c LIBRARIES aerosol_app)
endforeach()
aerosol_test(draft SOURCES test_draft.c LIBRARIES aerosol_app -Wl,--wrap=open,--wrap=rename)
