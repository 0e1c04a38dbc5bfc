description: DriveNets DNOS, through OpenConfig alone. None of its fabric paths are public.
gnmi:
  extends: openconfig
  detect: '(?i)drivenets|^dn-'
  notes:
    - DriveNets publishes no paths for cells, peers or VOQs, so this profile is OpenConfig with DNOS's port names.
  ports: 'ge\d+-[\d/]+'
  links: 'fab-.+'
