description: x
gnmi:
  extends: openconfig
