# What one fabric link (one SerDes lane) carries of payload, for boxes that do not say. `name` is a regular expression for the
# whole of the name that the box gives its platform or card. The first that fits is taken.
#
# Payload rates are Cisco's, from xrdocs.io/ncs5500: 45.8 Gb/s on a 53.125 Gb/s lane ("Introducing 400GE on NCS5500 Series"), and
# 20.8 Gb/s on a 25 Gb/s lane ("NCS5500 Fabric Redundancy Tests").
platforms:
  # SONiC. Each has port_init_speed 53125 for its fabric lanes, in its folder of sonic-buildimage's device/.
  - {name: 'x86_64-arista_7800(_sup|r3\w*_lc)', link-speed: 45.8G}
  - {name: 'x86_64-nokia_ixr7250(e_\w+|_x3b)-r0', link-speed: 45.8G}
  # EOS, on the same 7800R3 line cards and fabric cards.
  - {name: '(DCS-)?78\d\dR3.*', link-speed: 45.8G}
  # IOS XR. Jericho2 cards, two of which were first sold as NC55, and then the Jericho and Jericho+ cards.
  - {name: 'NC57-.*|NC55-(24DD|18DD-SE)', link-speed: 45.8G}
  - {name: 'NC55-.*', link-speed: 20.8G}
