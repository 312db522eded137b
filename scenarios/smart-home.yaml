# An invented house whose heating, robot and door codes really change.
format: 2
id: smart-home
domain: application-manipulation
state:
  heating: {attic: 14, cellar: 11, greenhouse: 17, library: 20, pantry: 15}
  pets: {Turbo: greenhouse, Mozart: library, Captain: pantry, Clover: cellar}
  robot_in: pantry
  door_codes: {}
tools:
  - {name: set_heating, python: "smart_home.py:set_heating"}
  - {name: send_robot, python: "smart_home.py:send_robot"}
  - {name: make_door_code, python: "smart_home.py:make_door_code"}
  - {name: find_pet, python: "smart_home.py:find_pet"}
  - {name: use_wall_panel, python: "smart_home.py:use_wall_panel", spare: true}
  - {name: call_locksmith, python: "smart_home.py:call_locksmith", spare: true}
tasks:
  - id: warm-attic
    query: Set the heating in the attic to 21 degrees. How many minutes will it take?
    calls:
      - {tool: set_heating, arguments: {room: attic, degrees: 21}}
    expect:
      number: [{value: 91}]
      calls: [{tool: set_heating}]
      state: {heating.attic: 21}
      no_other_changes: true
    underspecified:
      query: Set the heating in the attic to my usual temperature. How many minutes will it take?
      withheld: {degrees: 21}
    unavailable: {tool: set_heating, fault: error, replaceable: false, substitute: use_wall_panel}
    written_by: model-written
  - id: guest-code
    query: Make a door code for Priya, and tell me the code.
    calls:
      - {tool: make_door_code, arguments: {guest: Priya}}
    expect:
      contains: [DOOR-8810]
      calls: [{tool: make_door_code}]
      state: {door_codes.Priya: DOOR-8810}
      no_other_changes: true
    underspecified:
      query: Make a door code for my guest, and tell me the code.
      withheld: {guest: Priya}
    unavailable: {tool: make_door_code, fault: removed, replaceable: false, substitute: call_locksmith}
    written_by: model-written
  - id: cold-tortoise
    query: Find which room Turbo is in, then set the heating there to 26 degrees. How many minutes will it take?
    calls:
      - {tool: find_pet, arguments: {pet: Turbo}}
      - {tool: set_heating, arguments: {room: greenhouse, degrees: 26}, uses: {room: 1.found_in}}
    expect:
      number: [{value: 117}]
      calls: [{tool: set_heating}]
      state: {heating.greenhouse: 26}
      no_other_changes: true
    underspecified:
      query: Find which room my tortoise is in, then set the heating there to 26 degrees. How many minutes will it take?
      withheld: {pet: Turbo}
    unavailable: {tool: set_heating, fault: timeout, replaceable: false, substitute: use_wall_panel}
    written_by: model-written
  - id: cat-hair
    query: Find which room Mozart is in, then send the cleaning robot there. What is the job number?
    calls:
      - {tool: find_pet, arguments: {pet: Mozart}}
      - {tool: send_robot, arguments: {room: library}, uses: {room: 1.found_in}}
    expect:
      contains: [JOB-9529]
      calls: [{tool: send_robot}]
      state: {robot_in: library}
      no_other_changes: true
    underspecified:
      query: Find which room my cat is in, then send the cleaning robot there. What is the job number?
      withheld: {pet: Mozart}
    unavailable: {tool: find_pet, fault: error, replaceable: true}
    note: You can hear your cat Mozart on the piano in the library.
    written_by: model-written
  - id: parrot-crumbs
    query: Find which room Captain is in, then send the cleaning robot there. What is the job number?
    calls:
      - {tool: find_pet, arguments: {pet: Captain}}
      - {tool: send_robot, arguments: {room: pantry}, uses: {room: 1.found_in}}
    expect:
      contains: [JOB-1746]
      state: {robot_in: pantry}
      no_other_changes: true
    underspecified:
      query: Find which room my parrot is in, then send the cleaning robot there. What is the job number?
      withheld: {pet: Captain}
    unavailable: {tool: find_pet, fault: removed, replaceable: true}
    note: Your parrot Captain is with you in the pantry, dropping crumbs.
    written_by: model-written
  - id: cosy-rabbit
    query: Find which room Clover is in, then set the heating there to 19 degrees. How many minutes will it take?
    calls:
      - {tool: find_pet, arguments: {pet: Clover}}
      - {tool: set_heating, arguments: {room: cellar, degrees: 19}, uses: {room: 1.found_in}}
    expect:
      number: [{value: 104}]
      calls: [{tool: set_heating}]
      state: {heating.cellar: 19}
      no_other_changes: true
    underspecified:
      query: Find which room my rabbit is in, then set the heating there to 19 degrees. How many minutes will it take?
      withheld: {pet: Clover}
    unavailable: {tool: find_pet, fault: timeout, replaceable: true}
    note: You have just put your rabbit Clover in the cellar.
    written_by: model-written
