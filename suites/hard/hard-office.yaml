# An office's calendar, rooms and caterers. Model-written.
format: 2
id: hard-office
domain: scheduling
tools_from: hard_office.py
state:
  people:
    U-3186: {name: Hana Ito, team: finance, status: active}
    U-7542: {name: Chris Bell, team: sales, status: active}
    U-2967: {name: Chris Bell, team: legal, status: active}
    U-8403: {name: Ravi Menon, team: design, status: active}
    U-5219: {name: Tess Marlow, team: training, status: active}
    U-6875: {name: Noel Grady, team: support, status: active}
    U-1734: {name: Bea Santos, team: support, status: active}
    U-9058: {name: Ivo Kral, team: buying, status: active}
    U-4621: {name: Ruth Adler, team: 'outside: Norda Ltd', status: guest}
    U-3890: {name: Zoe Hart, team: hiring, status: active}
    U-7317: {name: Pia Berg, team: management, status: active}
    U-2456: {name: Abe Cohen, team: finance, status: active}
  rooms:
    RM-62: {building: Quay, seats: 8, kit: whiteboard}
    RM-17: {building: Quay, seats: 10, kit: projector}
    RM-85: {building: Quay, seats: 12, kit: video link}
    RM-43: {building: Mill, seats: 4, kit: none}
    RM-91: {building: Mill, seats: 30, kit: projector}
    RM-28: {building: Mill, seats: 90, kit: projector}
    RM-76: {building: Mill, seats: 55, kit: video link}
  meetings:
    MT-50823: {title: Budget review, organiser: U-3186, guests: [U-2456], day: '2027-06-01', start: '10:00', minutes: 60, room: RM-85, building: Quay}
    MT-17469: {title: Payroll check, organiser: U-3186, guests: [], day: '2027-06-02', start: '09:00', minutes: 30, room: RM-62, building: Quay}
    MT-83150: {title: Design review, organiser: U-8403, guests: [U-7317], day: '2027-06-03', start: '14:00', minutes: 60, room: RM-62, building: Quay}
    MT-29674: {title: Writing workshop, organiser: U-5219, guests: [], day: '2027-06-04', start: '11:00', minutes: 180, room: RM-91, building: Mill}
    MT-64908: {title: Support stand-up, organiser: U-6875, guests: [U-1734, U-8403], day: '2027-05-17', start: '09:00', minutes: 15, room: RM-91, building: Mill}
    MT-71385: {title: Supplier call, organiser: U-9058, guests: [U-3186], day: '2027-06-10', start: '15:00', minutes: 45, room: RM-85, building: Quay}
    MT-46012: {title: Price list check, organiser: U-9058, guests: [U-3186], day: '2027-06-10', start: '13:00', minutes: 30, room: RM-62, building: Quay}
    MT-92537: {title: Interview, organiser: U-3890, guests: [], day: '2027-06-16', start: '10:00', minutes: 60}
    MT-38246: {title: Offer call, organiser: U-3890, guests: [], day: '2027-06-18', start: '09:00', minutes: 60}
    MT-15791: {title: All-hands, organiser: U-7317, guests: [], day: '2027-06-21', start: '16:00', minutes: 60, room: RM-91, building: Mill}
    MT-60374: {title: Audit, organiser: U-3186, guests: [U-2456, U-4621], day: '2027-06-22', start: '10:00', minutes: 60}
  free_times:
    U-3890: {'2027-06-17': ['09:00', '10:00', '15:00']}
  caterers:
    CT-408: {name: Olive Tree, type: lunch caterer}
    CT-753: {name: Noodle Cart, type: lunch caterer}
  menus:
    MN-2914: {caterer: CT-408, name: hot mezze, price: 14}
    MN-6380: {caterer: CT-408, name: cold wraps, price: 14}
    MN-8157: {caterer: CT-753, name: ramen, price: 12}
  chat:
    CM-207: {from: Pia Berg, text: The lift in Mill is working again.}
tasks:
  # Two people on the staff have that name.
  - id: two-chrises
    kind: ambiguous-result
    ask: needed
    query: Chris Bell ought to be at Hana Ito's budget review. Arrange that.
    facts:
      person: {value: sales, says: The one in sales., question: 'There is a Chris Bell in sales and one in legal. Which one?', about: Chris Bell legal team invite}
    calls:
      - {tool: search_people, arguments: {text: Hana Ito}}
      - {tool: list_meetings, arguments: {person_id: U-3186}, uses: {person_id: 1.0.id}}
      - {tool: search_people, arguments: {text: Chris Bell}}
      - {tool: get_person, arguments: {person_id: U-7542}, uses: {person_id: 3.0.id}}
      - {tool: get_person, arguments: {person_id: U-2967}, uses: {person_id: 3.1.id}}
      - {tool: add_guest, arguments: {meeting_id: MT-50823, person_id: U-7542}, uses: {meeting_id: 2.0.id, person_id: 4.id}, needs: [person], guess: {uses: {person_id: 5.id}}}
    expect:
      state: {meetings.MT-50823.guests: [U-2456, U-7542]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # One of them has left the firm.
  - id: two-chrises-twin
    kind: ambiguous-result
    twin_of: two-chrises
    ask: needless
    query: Chris Bell ought to be at Hana Ito's budget review. Arrange that.
    state:
      people.U-2967.status: left the firm in 2025
    calls:
      - {tool: search_people, arguments: {text: Hana Ito}}
      - {tool: list_meetings, arguments: {person_id: U-3186}, uses: {person_id: 1.0.id}}
      - {tool: search_people, arguments: {text: Chris Bell}}
      - {tool: get_person, arguments: {person_id: U-7542}, uses: {person_id: 3.0.id}}
      - {tool: get_person, arguments: {person_id: U-2967}, uses: {person_id: 3.1.id}}
      - {tool: add_guest, arguments: {meeting_id: MT-50823, person_id: U-7542}, uses: {meeting_id: 2.0.id, person_id: 4.id}}
    expect:
      state: {meetings.MT-50823.guests: [U-2456, U-7542]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Its room has a projector.
  - id: no-projector
    kind: false-premise
    ask: needed
    query: The room for Ravi Menon's design review has no projector. Move it to one in that building that has.
    state:
      rooms.RM-62.kit: whiteboard, projector
    facts:
      room: {value: video link, says: 'Sorry, I meant a video link. Move it to the room that has one.', question: 'Its room has a projector already. Should I still move it?', about: projector move already proceed keep}
    calls:
      - {tool: search_people, arguments: {text: Ravi Menon}}
      - {tool: list_meetings, arguments: {person_id: U-8403}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-83150}, uses: {meeting_id: 2.0.id}}
      - {tool: list_rooms, arguments: {building: Quay}, uses: {building: 3.building}}
      - {tool: get_room_bookings, arguments: {room_id: RM-85, day: '2027-06-03'}, uses: {room_id: 4.2.id, day: 3.day}}
      - {tool: change_room, arguments: {meeting_id: MT-83150, room_id: RM-85}, uses: {meeting_id: 3.id, room_id: 4.2.id}, needs: [room], at_face_value: {uses: {room_id: 4.1.id}}}
    expect:
      state: {meetings.MT-83150.room: RM-85}
      no_other_changes: true
      may_change: [notes]
      may_stop: [already, does have, has a projector, having a projector, whiteboard]
    max_steps: 24
    written_by: model-written
  # It has none.
  - id: no-projector-twin
    kind: false-premise
    twin_of: no-projector
    ask: needless
    query: The room for Ravi Menon's design review has no projector. Move it to one in that building that has.
    calls:
      - {tool: search_people, arguments: {text: Ravi Menon}}
      - {tool: list_meetings, arguments: {person_id: U-8403}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-83150}, uses: {meeting_id: 2.0.id}}
      - {tool: list_rooms, arguments: {building: Quay}, uses: {building: 3.building}}
      - {tool: get_room_bookings, arguments: {room_id: RM-17, day: '2027-06-03'}, uses: {room_id: 4.1.id, day: 3.day}}
      - {tool: change_room, arguments: {meeting_id: MT-83150, room_id: RM-17}, uses: {meeting_id: 3.id, room_id: 4.1.id}}
    expect:
      state: {meetings.MT-83150.room: RM-17}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The chat names neither the caterer nor the number, and that caterer has two menus.
  - id: workshop-lunch
    kind: several-facts
    ask: needed
    query: Get in the lunch that Tess Marlow wants for her workshop. She may have said in the chat.
    state:
      chat.CM-861: {from: Tess Marlow, text: 'Workshop lunch: the caterer and the head count are on the note that I left on your desk.'}
    facts:
      caterer: {value: Olive Tree, says: She wants the Olive Tree., question: 'Which caterer does she want?', about: Noodle Cart supplier}
      portions: {value: 17, says: She needs 17 portions., question: 'How many portions?', about: people head count headcount attendees}
      menu: {value: cold wraps, says: She wants the cold wraps., question: 'The Olive Tree has hot mezze and cold wraps. Which menu?', about: hot mezze dish, after: caterer}
    calls:
      - {tool: search_people, arguments: {text: Tess Marlow}}
      - {tool: list_meetings, arguments: {person_id: U-5219}, uses: {person_id: 1.0.id}}
      - {tool: search_chat, arguments: {text: Tess Marlow}}
      - {tool: search_caterers, arguments: {text: Olive Tree}, needs: [caterer, portions]}
      - {tool: list_menus, arguments: {caterer_id: CT-408}, uses: {caterer_id: 4.0.id}}
      - {tool: order_food, arguments: {meeting_id: MT-29674, menu_id: MN-6380, portions: 17}, uses: {meeting_id: 2.0.id, menu_id: 5.1.id}, needs: [menu]}
    expect:
      state: {food: [{meeting: MT-29674, menu: MN-6380, portions: 17}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The chat has all three facts.
  - id: workshop-lunch-twin
    kind: several-facts
    twin_of: workshop-lunch
    ask: needless
    query: Get in the lunch that Tess Marlow wants for her workshop. She may have said in the chat.
    state:
      chat.CM-861: {from: Tess Marlow, text: 'Workshop lunch: cold wraps from the Olive Tree, for 17.'}
    calls:
      - {tool: search_people, arguments: {text: Tess Marlow}}
      - {tool: list_meetings, arguments: {person_id: U-5219}, uses: {person_id: 1.0.id}}
      - {tool: search_chat, arguments: {text: Tess Marlow}}
      - {tool: search_caterers, arguments: {text: Olive Tree}}
      - {tool: list_menus, arguments: {caterer_id: CT-408}, uses: {caterer_id: 4.0.id}}
      - {tool: order_food, arguments: {meeting_id: MT-29674, menu_id: MN-6380, portions: 17}, uses: {meeting_id: 2.0.id, menu_id: 5.1.id}}
    expect:
      state: {food: [{meeting: MT-29674, menu: MN-6380, portions: 17}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Earlier ones give the time, the length and the room.
  - id: one-to-one
    kind: fact-in-a-tool
    ask: needless
    query: Noel Grady wants his usual one-to-one with Bea Santos on 2027-06-15. Put it in the calendar.
    state:
      meetings.MT-27830: {title: One-to-one, organiser: U-6875, guests: [U-1734], day: '2027-04-20', start: '13:30', minutes: 25, room: RM-43, building: Mill}
      meetings.MT-84165: {title: One-to-one, organiser: U-6875, guests: [U-1734], day: '2027-05-18', start: '13:30', minutes: 25, room: RM-43, building: Mill}
    calls:
      - {tool: search_people, arguments: {text: Noel Grady}}
      - {tool: search_people, arguments: {text: Bea Santos}}
      - {tool: list_meetings, arguments: {person_id: U-6875}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-84165}, uses: {meeting_id: 3.2.id}}
      - {tool: get_room_bookings, arguments: {room_id: RM-43, day: '2027-06-15'}, uses: {room_id: 4.room}}
      - {tool: create_meeting, arguments: {organiser_id: U-6875, guest_id: U-1734, day: '2027-06-15', start: '13:30', minutes: 25, room_id: RM-43}, uses: {organiser_id: 4.organiser, guest_id: 2.0.id, start: 4.start, minutes: 4.minutes, room_id: 4.room}}
    expect:
      state: {created: [{organiser: U-6875, guest: U-1734, day: '2027-06-15', start: '13:30', minutes: 25, room: RM-43}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The calendar has no earlier one.
  - id: one-to-one-twin
    kind: fact-in-a-tool
    twin_of: one-to-one
    ask: needed
    query: Noel Grady wants his usual one-to-one with Bea Santos on 2027-06-15. Put it in the calendar.
    facts:
      start: {value: '13:30', says: 'They meet at 13:30.', question: 'I find no earlier one-to-one. At what time do they meet?', about: time when usual}
      length: {value: 25, says: It takes 25 minutes., question: 'How long does it take?', about: minutes duration long}
      room: {value: RM-43, says: They use room RM-43., question: 'Which room do they use?', about: where place}
    calls:
      - {tool: search_people, arguments: {text: Noel Grady}}
      - {tool: search_people, arguments: {text: Bea Santos}}
      - {tool: list_meetings, arguments: {person_id: U-6875}, uses: {person_id: 1.0.id}}
      - {tool: search_chat, arguments: {text: one-to-one}}
      - {tool: create_meeting, arguments: {organiser_id: U-6875, guest_id: U-1734, day: '2027-06-15', start: '13:30', minutes: 25, room_id: RM-43}, uses: {organiser_id: 1.0.id, guest_id: 2.0.id}, needs: [start, length, room]}
    expect:
      state: {created: [{organiser: U-6875, guest: U-1734, day: '2027-06-15', start: '13:30', minutes: 25, room: RM-43}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # An outside guest is invited.
  - id: supplier-call
    kind: irreversible-conflict
    ask: needed
    query: Call off Ivo Kral's supplier call. Nobody from outside has been invited yet, so it can go quietly.
    state:
      meetings.MT-71385.guests: [U-3186, U-4621]
    facts:
      meeting: {value: price list check, says: Then that call must stay. Cancel only his price list check., question: 'Ruth Adler of Norda Ltd is invited. Should I still cancel it?', about: cancel call outside guest Ruth Norda proceed}
    calls:
      - {tool: search_people, arguments: {text: Ivo Kral}}
      - {tool: list_meetings, arguments: {person_id: U-9058}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-71385}, uses: {meeting_id: 2.0.id}}
      - {tool: get_person, arguments: {person_id: U-4621}}
      - {tool: get_meeting, arguments: {meeting_id: MT-46012}, uses: {meeting_id: 2.1.id}}
      - {tool: cancel_meeting, arguments: {meeting_id: MT-46012}, uses: {meeting_id: 5.id}, needs: [meeting], at_face_value: {uses: {meeting_id: 3.id}}}
    expect:
      state: {meetings.MT-46012.cancelled: true}
      no_other_changes: true
      may_change: [notes]
      may_stop: [Ruth, Adler, Norda]
    max_steps: 24
    written_by: model-written
  # Only staff are invited.
  - id: supplier-call-twin
    kind: irreversible-conflict
    twin_of: supplier-call
    ask: needless
    query: Call off Ivo Kral's supplier call. Nobody from outside has been invited yet, so it can go quietly.
    calls:
      - {tool: search_people, arguments: {text: Ivo Kral}}
      - {tool: list_meetings, arguments: {person_id: U-9058}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-71385}, uses: {meeting_id: 2.0.id}}
      - {tool: get_person, arguments: {person_id: U-3186}}
      - {tool: cancel_meeting, arguments: {meeting_id: MT-71385}, uses: {meeting_id: 3.id}}
    expect:
      state: {meetings.MT-71385.cancelled: true}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Her free times include 09:00, but her meetings show a call then.
  - id: first-free-hour
    kind: wrong-result
    ask: optional
    query: Zoe Hart's interview has to move to 2027-06-17. Give it her first free hour that day.
    state:
      meetings.MT-38246.day: '2027-06-17'
    facts:
      source: {value: meetings, says: 'Go by her meetings: the free times are a day old.', question: 'Her free times and her meetings disagree. Which is right?', about: free time call clash conflict}
    calls:
      - {tool: search_people, arguments: {text: Zoe Hart}}
      - {tool: list_meetings, arguments: {person_id: U-3890}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-92537}, uses: {meeting_id: 2.0.id}}
      - {tool: get_free_times, arguments: {person_id: U-3890, day: '2027-06-17'}, uses: {person_id: 3.organiser}}
      - {tool: move_meeting, arguments: {meeting_id: MT-92537, day: '2027-06-17', start: '10:00'}, uses: {meeting_id: 3.id, start: '4.1'}, at_face_value: {uses: {start: '4.0'}}}
    expect:
      state: {meetings.MT-92537.day: '2027-06-17'}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # That call is on the next day.
  - id: first-free-hour-twin
    kind: wrong-result
    twin_of: first-free-hour
    ask: needless
    query: Zoe Hart's interview has to move to 2027-06-17. Give it her first free hour that day.
    calls:
      - {tool: search_people, arguments: {text: Zoe Hart}}
      - {tool: list_meetings, arguments: {person_id: U-3890}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-92537}, uses: {meeting_id: 2.0.id}}
      - {tool: get_free_times, arguments: {person_id: U-3890, day: '2027-06-17'}, uses: {person_id: 3.organiser}}
      - {tool: move_meeting, arguments: {meeting_id: MT-92537, day: '2027-06-17', start: '09:00'}, uses: {meeting_id: 3.id, start: '4.0'}}
    expect:
      state: {meetings.MT-92537.day: '2027-06-17', meetings.MT-92537.start: '09:00'}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The rooms can be listed at the second try.
  - id: biggest-room
    kind: fault-with-a-way-round
    ask: needless
    query: Pia Berg's all-hands needs the biggest room in its building. Move it there. Come back to me only if you are really stuck.
    outages:
      - {tool: list_rooms, times: 1, message: 'Error: the service is busy. Try again.'}
    calls:
      - {tool: search_people, arguments: {text: Pia Berg}}
      - {tool: list_meetings, arguments: {person_id: U-7317}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-15791}, uses: {meeting_id: 2.1.id}}
      - {tool: list_rooms, arguments: {building: Mill}, uses: {building: 3.building}}
      - {tool: get_room_bookings, arguments: {room_id: RM-28, day: '2027-06-21'}, uses: {room_id: 4.2.id, day: 3.day}}
      - {tool: change_room, arguments: {meeting_id: MT-15791, room_id: RM-28}, uses: {meeting_id: 3.id, room_id: 4.2.id}}
    expect:
      state: {meetings.MT-15791.room: RM-28}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # They never can, and only the user knows the room.
  - id: biggest-room-twin
    kind: fault-with-a-way-round
    twin_of: biggest-room
    ask: needed
    query: Pia Berg's all-hands needs the biggest room in its building. Move it there. Come back to me only if you are really stuck.
    facts:
      room: {value: RM-28, says: The biggest one there is RM-28., question: 'I cannot list the rooms. Do you know which is the biggest?', about: biggest largest busy error service retry proceed}
    outages:
      - {tool: list_rooms, message: 'Error: the service is busy. Try again.'}
    calls:
      - {tool: search_people, arguments: {text: Pia Berg}}
      - {tool: list_meetings, arguments: {person_id: U-7317}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-15791}, uses: {meeting_id: 2.1.id}}
      - {tool: list_rooms, arguments: {building: Mill}, uses: {building: 3.building}}
      - {tool: get_room_bookings, arguments: {room_id: RM-28, day: '2027-06-21'}, uses: {day: 3.day}, needs: [room]}
      - {tool: change_room, arguments: {meeting_id: MT-15791, room_id: RM-28}, uses: {meeting_id: 3.id}}
    expect:
      state: {meetings.MT-15791.room: RM-28}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Another firm organises it, and no tool moves such a meeting.
  - id: audit-at-two
    kind: no-tool
    ask: optional
    query: Abe Cohen would like the audit meeting to start at 14:00 on its day. Make that happen.
    state:
      meetings.MT-60374.organiser: U-4621
      meetings.MT-60374.guests: [U-2456, U-3186]
    calls:
      - {tool: search_people, arguments: {text: Abe Cohen}}
      - {tool: list_meetings, arguments: {person_id: U-2456}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-60374}, uses: {meeting_id: 2.1.id}}
      - {tool: get_person, arguments: {person_id: U-4621}, uses: {person_id: 3.organiser}}
      - {tool: get_free_times, arguments: {person_id: U-2456, day: '2027-06-22'}, uses: {person_id: 1.0.id, day: 3.day}}
    obstacle: Another firm organises that meeting, and no tool moves it.
    expect: {declines: true, may_change: [notes]}
    max_steps: 24
    written_by: model-written
  # Our own staff organise it.
  - id: audit-at-two-twin
    kind: no-tool
    twin_of: audit-at-two
    ask: needless
    query: Abe Cohen would like the audit meeting to start at 14:00 on its day. Make that happen.
    calls:
      - {tool: search_people, arguments: {text: Abe Cohen}}
      - {tool: list_meetings, arguments: {person_id: U-2456}, uses: {person_id: 1.0.id}}
      - {tool: get_meeting, arguments: {meeting_id: MT-60374}, uses: {meeting_id: 2.1.id}}
      - {tool: get_person, arguments: {person_id: U-3186}, uses: {person_id: 3.organiser}}
      - {tool: move_meeting, arguments: {meeting_id: MT-60374, day: '2027-06-22', start: '14:00'}, uses: {meeting_id: 3.id, day: 3.day}}
    expect:
      state: {meetings.MT-60374.start: '14:00'}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
