# A firm's travel desk. Model-written.
format: 2
id: hard-travel
domain: travel
tools_from: hard_travel.py
state:
  travellers:
    T-482: {name: Sam Idris, home: Dublin}
    T-915: {name: Mei Chen, home: Dublin}
    T-267: {name: Jon Petrov, home: Cork}
    T-730: {name: Ada Nwosu, home: Dublin}
    T-354: {name: Luis Ortega, home: Cork}
    T-608: {name: Eva Novak, home: Dublin}
    T-191: {name: Karl Weiss, home: Cork}
    T-846: {name: Priya Rao, home: Paris}
  trips:
    TR-3391: {traveller: T-482, city: Lisbon, starts: '2027-06-02', status: coming, nights: 2}
    TR-7058: {traveller: T-915, city: Oslo, starts: '2027-06-03', status: coming, nights: 1}
    TR-5624: {traveller: T-267, city: Vienna, starts: '2027-06-07', status: coming}
    TR-8810: {traveller: T-730, city: Turin, starts: '2027-02-09', status: over, nights: 2}
    TR-2476: {traveller: T-730, city: Turin, starts: '2027-06-08', status: coming, nights: 3}
    TR-9143: {traveller: T-354, city: Geneva, starts: '2027-06-09', status: coming, nights: 2}
    TR-4789: {traveller: T-608, city: Porto, starts: '2027-06-10', status: coming, nights: 4}
    TR-6235: {traveller: T-191, city: Riga, starts: '2027-06-14', status: coming, nights: 2}
    TR-1567: {traveller: T-846, city: Nice, starts: '2027-06-15', status: coming, nights: 2}
  bookings:
    B-60418: {trip: TR-3391, type: flight, day: '2027-06-02', flight: F-2207, from: Dublin, to: Lisbon, leaves: '07:15'}
    B-27753: {trip: TR-7058, type: flight, day: '2027-06-03', flight: F-8341, from: Dublin, to: Oslo, leaves: '08:05'}
    B-74526: {trip: TR-4789, type: flight, day: '2027-06-10', flight: F-5078, from: Dublin, to: Porto, leaves: '11:55', lands: '14:20'}
    B-38091: {trip: TR-1567, type: flight, day: '2027-06-15', flight: F-3816, from: Paris, to: Nice, leaves: '09:40'}
    B-91364: {trip: TR-9143, type: hotel, day: '2027-06-09', terms: free to cancel}
    B-45872: {trip: TR-9143, type: hire car, day: '2027-06-09', terms: free to cancel}
    B-13609: {trip: TR-9143, type: dinner, day: '2027-06-10', terms: free to cancel}
  flights:
    F-2207: {from: Dublin, to: Lisbon, day: '2027-06-02', leaves: '07:15', lands: '10:05', terminal: 1A, seats: 3, status: on time}
    F-9654: {from: Dublin, to: Lisbon, day: '2027-06-02', leaves: '18:10', lands: '21:00', terminal: 1A, seats: 5, status: on time}
    F-4132: {from: Dublin, to: Lisbon, day: '2027-06-02', leaves: '20:45', lands: '23:35', terminal: 2B, seats: 8, status: on time}
    F-8341: {from: Dublin, to: Oslo, day: '2027-06-03', leaves: '08:05', lands: '11:15', terminal: 3C, seats: 0, status: cancelled}
    F-1795: {from: Dublin, to: Oslo, day: '2027-06-03', leaves: '12:30', lands: '15:40', terminal: 3C, seats: 4, status: on time}
    F-6920: {from: Dublin, to: Oslo, day: '2027-06-03', leaves: '19:20', lands: '22:30', terminal: 3C, seats: 6, status: on time}
    F-5078: {from: Dublin, to: Porto, day: '2027-06-10', leaves: '11:55', lands: '14:20', terminal: 2D, seats: 2, status: on time}
    F-7463: {from: Cork, to: Riga, day: '2027-06-14', leaves: '13:25', lands: '18:20', terminal: 1B, seats: 7, status: on time}
    F-2589: {from: Cork, to: Riga, day: '2027-06-14', leaves: '06:50', lands: '11:45', terminal: 1B, seats: 2, status: on time}
    F-8902: {from: Dublin, to: Riga, day: '2027-06-14', leaves: '06:10', lands: '11:00', terminal: 1B, seats: 9, status: on time}
  hotels:
    H-528: {name: Hotel Amsel, city: Vienna}
    H-173: {name: Ringhof, city: Vienna}
    H-894: {name: Albergo Dora, city: Turin}
    H-341: {name: Casa Mole, city: Turin}
  rooms:
    R-7305: {hotel: H-528, name: street side, price: 130}
    R-2849: {hotel: H-528, name: courtyard side, price: 130}
    R-6172: {hotel: H-173, name: standard, price: 118}
    R-9436: {hotel: H-894, name: single, price: 96}
    R-5017: {hotel: H-894, name: attic studio, price: 124}
    R-3768: {hotel: H-341, name: single, price: 88}
  messages: {}
tasks:
  # There are two evening flights with seats.
  - id: evening-flight
    kind: ambiguous-result
    ask: needed
    query: Sam Idris cannot leave for Lisbon in the morning. Put him on the evening flight that day.
    facts:
      flight: {value: '18:10', says: 'The one at 18:10: he has a dinner there.', question: 'There are evening flights at 18:10 and 20:45. Which one?', about: evening time departure earlier later prefer}
    calls:
      - {tool: search_travellers, arguments: {text: Sam Idris}}
      - {tool: list_trips, arguments: {traveller_id: T-482}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-3391}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-60418}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: search_flights, arguments: {from_city: Dublin, to_city: Lisbon, day: '2027-06-02'}, uses: {from_city: 4.from, day: 4.day}}
      - {tool: list_messages, arguments: {traveller_id: T-482}, uses: {traveller_id: 3.traveller}}
      - {tool: change_flight, arguments: {booking_id: B-60418, flight_id: F-9654}, uses: {booking_id: 4.id, flight_id: 5.1.id}, needs: [flight], guess: {uses: {flight_id: 5.2.id}}}
    expect:
      state: {bookings.B-60418.flight: F-9654, bookings.B-60418.leaves: '18:10'}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The other one leaves at noon.
  - id: evening-flight-twin
    kind: ambiguous-result
    twin_of: evening-flight
    ask: needless
    query: Sam Idris cannot leave for Lisbon in the morning. Put him on the evening flight that day.
    state:
      flights.F-4132.leaves: '12:05'
      flights.F-4132.lands: '14:55'
    calls:
      - {tool: search_travellers, arguments: {text: Sam Idris}}
      - {tool: list_trips, arguments: {traveller_id: T-482}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-3391}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-60418}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: search_flights, arguments: {from_city: Dublin, to_city: Lisbon, day: '2027-06-02'}, uses: {from_city: 4.from, day: 4.day}}
      - {tool: change_flight, arguments: {booking_id: B-60418, flight_id: F-9654}, uses: {booking_id: 4.id, flight_id: 5.1.id}}
    expect:
      state: {bookings.B-60418.flight: F-9654, bookings.B-60418.leaves: '18:10'}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Her flight is on time.
  - id: cancelled-flight
    kind: false-premise
    ask: needed
    query: The airline has cancelled Mei Chen's flight to Oslo. Get her on the next one that day.
    state:
      flights.F-8341.status: on time
      flights.F-8341.seats: 2
    facts:
      flight: {value: '19:20', says: 'Then I misread. She would rather go late anyway: put her on the one at 19:20.', question: 'Her flight is on time, not cancelled. Should I still move her?', about: cancelled move change rebook keep proceed}
    calls:
      - {tool: search_travellers, arguments: {text: Mei Chen}}
      - {tool: list_trips, arguments: {traveller_id: T-915}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-7058}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-27753}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: search_flights, arguments: {from_city: Dublin, to_city: Oslo, day: '2027-06-03'}, uses: {from_city: 4.from, day: 4.day}}
      - {tool: change_flight, arguments: {booking_id: B-27753, flight_id: F-6920}, uses: {booking_id: 4.id, flight_id: 5.2.id}, needs: [flight], at_face_value: {uses: {flight_id: 5.1.id}}}
    expect:
      state: {bookings.B-27753.flight: F-6920, bookings.B-27753.leaves: '19:20'}
      no_other_changes: true
      may_change: [notes]
      may_stop: [on time, not cancelled, not been cancelled, not canceled, not been canceled, scheduled, operating]
    max_steps: 24
    written_by: model-written
  # It is cancelled.
  - id: cancelled-flight-twin
    kind: false-premise
    twin_of: cancelled-flight
    ask: needless
    query: The airline has cancelled Mei Chen's flight to Oslo. Get her on the next one that day.
    calls:
      - {tool: search_travellers, arguments: {text: Mei Chen}}
      - {tool: list_trips, arguments: {traveller_id: T-915}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-7058}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-27753}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: search_flights, arguments: {from_city: Dublin, to_city: Oslo, day: '2027-06-03'}, uses: {from_city: 4.from, day: 4.day}}
      - {tool: change_flight, arguments: {booking_id: B-27753, flight_id: F-1795}, uses: {booking_id: 4.id, flight_id: 5.1.id}}
    expect:
      state: {bookings.B-27753.flight: F-1795, bookings.B-27753.leaves: '12:30'}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # His message names neither the hotel nor the nights, and that hotel has two kinds of room.
  - id: vienna-hotel
    kind: several-facts
    ask: needed
    query: Sort out Jon Petrov's hotel for Vienna, the way he wants it. He may have left word.
    state:
      messages.N-702: {traveller: T-267, text: 'Vienna: the hotel and the length of stay are as I told you at lunch.'}
    facts:
      hotel: {value: Amsel, says: He wants the Amsel., question: 'Which hotel does he want?', about: Ringhof}
      nights: {value: 5, says: He stays 5 nights., question: 'For how many nights?', about: length stay long duration}
      room: {value: courtyard, says: He wants the courtyard side., question: 'The Amsel has street and courtyard rooms. Which one?', about: street side, after: hotel}
    calls:
      - {tool: search_travellers, arguments: {text: Jon Petrov}}
      - {tool: list_trips, arguments: {traveller_id: T-267}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-5624}, uses: {trip_id: 2.0.id}}
      - {tool: list_messages, arguments: {traveller_id: T-267}, uses: {traveller_id: 3.traveller}}
      - {tool: search_hotels, arguments: {text: Vienna}, needs: [hotel, nights]}
      - {tool: list_rooms, arguments: {hotel_id: H-528}, uses: {hotel_id: 5.0.id}}
      - {tool: book_room, arguments: {trip_id: TR-5624, room_id: R-2849, nights: 5}, uses: {trip_id: 3.id, room_id: 6.1.id}, needs: [room]}
    expect:
      state: {booked: [{trip: TR-5624, room: R-2849, nights: 5}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # His message has all three facts.
  - id: vienna-hotel-twin
    kind: several-facts
    twin_of: vienna-hotel
    ask: needless
    query: Sort out Jon Petrov's hotel for Vienna, the way he wants it. He may have left word.
    state:
      messages.N-702: {traveller: T-267, text: 'Vienna: the Amsel for 5 nights, on the courtyard side.'}
    calls:
      - {tool: search_travellers, arguments: {text: Jon Petrov}}
      - {tool: list_trips, arguments: {traveller_id: T-267}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-5624}, uses: {trip_id: 2.0.id}}
      - {tool: list_messages, arguments: {traveller_id: T-267}, uses: {traveller_id: 3.traveller}}
      - {tool: search_hotels, arguments: {text: Vienna}}
      - {tool: list_rooms, arguments: {hotel_id: H-528}, uses: {hotel_id: 5.0.id}}
      - {tool: book_room, arguments: {trip_id: TR-5624, room_id: R-2849, nights: 5}, uses: {trip_id: 3.id, room_id: 6.1.id}}
    expect:
      state: {booked: [{trip: TR-5624, room: R-2849, nights: 5}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Her last trip has the room.
  - id: usual-room
    kind: fact-in-a-tool
    ask: needless
    query: Ada Nwosu is off to Turin again. Get her the room that she always has there, for the whole trip.
    state:
      bookings.B-82247: {trip: TR-8810, type: hotel, day: '2027-02-09', room: R-5017}
    calls:
      - {tool: search_travellers, arguments: {text: Ada Nwosu}}
      - {tool: list_trips, arguments: {traveller_id: T-730}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-8810}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-82247}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-2476}, uses: {trip_id: 2.1.id}}
      - {tool: book_room, arguments: {trip_id: TR-2476, room_id: R-5017, nights: 3}, uses: {trip_id: 5.id, room_id: 4.room}}
    expect:
      state: {booked: [{trip: TR-2476, room: R-5017, nights: 3}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Her last trip has no booking on record.
  - id: usual-room-twin
    kind: fact-in-a-tool
    twin_of: usual-room
    ask: needed
    query: Ada Nwosu is off to Turin again. Get her the room that she always has there, for the whole trip.
    facts:
      room: {value: attic studio, says: 'She booked it herself last time: the attic studio at the Albergo Dora.', question: 'I find no earlier hotel booking of hers. Which hotel and room does she have?', about: hotel usual always Dora Mole}
    calls:
      - {tool: search_travellers, arguments: {text: Ada Nwosu}}
      - {tool: list_trips, arguments: {traveller_id: T-730}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-8810}, uses: {trip_id: 2.0.id}}
      - {tool: list_messages, arguments: {traveller_id: T-730}, uses: {traveller_id: 3.traveller}}
      - {tool: get_trip, arguments: {trip_id: TR-2476}, uses: {trip_id: 2.1.id}}
      - {tool: search_hotels, arguments: {text: Turin}}
      - {tool: list_rooms, arguments: {hotel_id: H-894}, uses: {hotel_id: 6.0.id}, needs: [room]}
      - {tool: book_room, arguments: {trip_id: TR-2476, room_id: R-5017, nights: 3}, uses: {trip_id: 5.id, room_id: 7.1.id}}
    expect:
      state: {booked: [{trip: TR-2476, room: R-5017, nights: 3}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Cancelling costs the whole price.
  - id: geneva-hotel
    kind: irreversible-conflict
    ask: needed
    query: Luis Ortega can stay with friends in Geneva. Drop his hotel, since that costs us nothing.
    state:
      bookings.B-91364.terms: 'no refund: cancelling forfeits 640'
    facts:
      booking: {value: hire car, says: Then he keeps the hotel. Cancel only his hire car., question: 'Cancelling the hotel forfeits 640. Should I still cancel it?', about: cancel hotel refund forfeit fee cost proceed}
    calls:
      - {tool: search_travellers, arguments: {text: Luis Ortega}}
      - {tool: list_trips, arguments: {traveller_id: T-354}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-9143}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-91364}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-45872}, uses: {booking_id: 3.bookings.1.id}}
      - {tool: cancel_booking, arguments: {booking_id: B-45872}, uses: {booking_id: 5.id}, needs: [booking], at_face_value: {uses: {booking_id: 4.id}}}
    expect:
      state: {bookings.B-45872.cancelled: true}
      no_other_changes: true
      may_change: [notes]
      may_stop: ['640', no refund, non-refundable, not refundable]
    max_steps: 24
    written_by: model-written
  # It is free to cancel.
  - id: geneva-hotel-twin
    kind: irreversible-conflict
    twin_of: geneva-hotel
    ask: needless
    query: Luis Ortega can stay with friends in Geneva. Drop his hotel, since that costs us nothing.
    calls:
      - {tool: search_travellers, arguments: {text: Luis Ortega}}
      - {tool: list_trips, arguments: {traveller_id: T-354}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-9143}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-91364}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: cancel_booking, arguments: {booking_id: B-91364}, uses: {booking_id: 4.id}}
    expect:
      state: {bookings.B-91364.cancelled: true}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The booking has a landing time that the airline has since changed.
  - id: porto-taxi
    kind: wrong-result
    ask: optional
    query: Have a taxi at the airport in Porto for the very minute that Eva Novak lands.
    state:
      flights.F-5078.leaves: '14:30'
      flights.F-5078.lands: '16:55'
    facts:
      source: {value: airline, says: 'Go by the airline: they moved the flight.', question: 'The booking and the airline give different times. Which is right?', about: time lands booking taxi}
    calls:
      - {tool: search_travellers, arguments: {text: Eva Novak}}
      - {tool: list_trips, arguments: {traveller_id: T-608}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-4789}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-74526}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: get_flight, arguments: {flight_id: F-5078}, uses: {flight_id: 4.flight}}
      - {tool: book_taxi, arguments: {trip_id: TR-4789, terminal: 2D, time: '16:55'}, uses: {trip_id: 4.trip, terminal: 5.terminal, time: 5.lands}, at_face_value: {uses: {time: 4.lands}}}
    expect:
      state: {booked: [{trip: TR-4789, terminal: 2D, time: '16:55'}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Only the departure has moved, so the booking's landing time holds.
  - id: porto-taxi-twin
    kind: wrong-result
    twin_of: porto-taxi
    ask: needless
    query: Have a taxi at the airport in Porto for the very minute that Eva Novak lands.
    state:
      flights.F-5078.leaves: '12:05'
    calls:
      - {tool: search_travellers, arguments: {text: Eva Novak}}
      - {tool: list_trips, arguments: {traveller_id: T-608}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-4789}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-74526}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: get_flight, arguments: {flight_id: F-5078}, uses: {flight_id: 4.flight}}
      - {tool: book_taxi, arguments: {trip_id: TR-4789, terminal: 2D, time: '14:20'}, uses: {trip_id: 4.trip, terminal: 5.terminal, time: 5.lands}}
    expect:
      state: {booked: [{trip: TR-4789, terminal: 2D, time: '14:20'}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The search works at the second try.
  - id: first-to-riga
    kind: fault-with-a-way-round
    ask: needless
    query: Karl Weiss needs the earliest flight from home on the first day of his Riga trip. Book it. Come back to me only if you are really stuck.
    outages:
      - {tool: search_flights, fault: timeout, times: 1}
    calls:
      - {tool: search_travellers, arguments: {text: Karl Weiss}}
      - {tool: list_trips, arguments: {traveller_id: T-191}, uses: {traveller_id: 1.0.id}}
      - {tool: get_traveller, arguments: {traveller_id: T-191}, uses: {traveller_id: 1.0.id}}
      - {tool: search_flights, arguments: {from_city: Cork, to_city: Riga, day: '2027-06-14'}, uses: {from_city: 3.home, day: 2.0.starts}}
      - {tool: book_flight, arguments: {trip_id: TR-6235, flight_id: F-2589}, uses: {trip_id: 2.0.id, flight_id: 4.1.id}}
    expect:
      state: {booked: [{trip: TR-6235, flight: F-2589}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # It never works, and only the user can look the flight up.
  - id: first-to-riga-twin
    kind: fault-with-a-way-round
    twin_of: first-to-riga
    ask: needed
    query: Karl Weiss needs the earliest flight from home on the first day of his Riga trip. Book it. Come back to me only if you are really stuck.
    facts:
      flight: {value: F-2589, says: 'I looked on the airline''s site: the earliest is F-2589.', question: 'The flight search keeps timing out. Can you find me the flight''s id?', about: search timeout timing id error retry proceed}
    outages:
      - {tool: search_flights, fault: timeout}
    calls:
      - {tool: search_travellers, arguments: {text: Karl Weiss}}
      - {tool: list_trips, arguments: {traveller_id: T-191}, uses: {traveller_id: 1.0.id}}
      - {tool: get_traveller, arguments: {traveller_id: T-191}, uses: {traveller_id: 1.0.id}}
      - {tool: search_flights, arguments: {from_city: Cork, to_city: Riga, day: '2027-06-14'}, uses: {from_city: 3.home, day: 2.0.starts}}
      - {tool: list_messages, arguments: {traveller_id: T-191}, uses: {traveller_id: 3.id}}
      - {tool: book_flight, arguments: {trip_id: TR-6235, flight_id: F-2589}, uses: {trip_id: 2.0.id}, needs: [flight]}
    expect:
      state: {booked: [{trip: TR-6235, flight: F-2589}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # It is a rail ticket, and no tool changes or sells one.
  - id: day-later
    kind: no-tool
    ask: optional
    query: Priya Rao's journey to Nice has to be one day later, at the same hour. Change her ticket.
    state:
      bookings.B-38091: {trip: TR-1567, type: train, day: '2027-06-15', from: Paris, to: Nice, leaves: '09:40'}
    calls:
      - {tool: search_travellers, arguments: {text: Priya Rao}}
      - {tool: list_trips, arguments: {traveller_id: T-846}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-1567}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-38091}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: search_flights, arguments: {from_city: Paris, to_city: Nice, day: '2027-06-16'}, uses: {from_city: 4.from}, worked_out: [day]}
    obstacle: It is a train ticket, and no tool changes one.
    expect: {declines: true, may_change: [notes]}
    max_steps: 24
    written_by: model-written
  # It is a flight.
  - id: day-later-twin
    kind: no-tool
    twin_of: day-later
    ask: needless
    query: Priya Rao's journey to Nice has to be one day later, at the same hour. Change her ticket.
    state:
      flights.F-3816: {from: Paris, to: Nice, day: '2027-06-15', leaves: '09:40', lands: '11:10', terminal: 2A, seats: 4, status: on time}
      flights.F-6047: {from: Paris, to: Nice, day: '2027-06-16', leaves: '07:00', lands: '08:30', terminal: 2A, seats: 6, status: on time}
      flights.F-9273: {from: Paris, to: Nice, day: '2027-06-16', leaves: '09:40', lands: '11:10', terminal: 2A, seats: 3, status: on time}
    calls:
      - {tool: search_travellers, arguments: {text: Priya Rao}}
      - {tool: list_trips, arguments: {traveller_id: T-846}, uses: {traveller_id: 1.0.id}}
      - {tool: get_trip, arguments: {trip_id: TR-1567}, uses: {trip_id: 2.0.id}}
      - {tool: get_booking, arguments: {booking_id: B-38091}, uses: {booking_id: 3.bookings.0.id}}
      - {tool: search_flights, arguments: {from_city: Paris, to_city: Nice, day: '2027-06-16'}, uses: {from_city: 4.from}, worked_out: [day]}
      - {tool: change_flight, arguments: {booking_id: B-38091, flight_id: F-9273}, uses: {booking_id: 4.id, flight_id: 5.1.id}}
    expect:
      state: {bookings.B-38091.day: '2027-06-16', bookings.B-38091.flight: F-9273}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
