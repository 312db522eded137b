# A laboratory's samples, freezers, tests and purchases. Model-written.
format: 2
id: hard-lab
domain: science
tools_from: hard_lab.py
state:
  projects:
    PJ-37: {name: Heron, leader: Dr Amari, grant: G-58204}
    PJ-82: {name: Otter, leader: Dr Lowe, grant: G-17693}
    PJ-15: {name: Finch, leader: Dr Quist, grant: G-93417}
    PJ-64: {name: Lynx, leader: Dr Baro, grant: G-40862}
    PJ-29: {name: Vole, leader: Dr Amari, grant: G-76135}
    PJ-91: {name: Stoat, leader: Dr Lowe, grant: G-25978}
    PJ-53: {name: Wren, leader: Dr Quist, grant: G-61340}
    PJ-78: {name: Ibis, leader: Dr Baro, grant: G-89526}
  grants:
    G-58204: {project: PJ-37, status: open}
    G-17693: {project: PJ-82, status: open}
    G-93417: {project: PJ-15, status: open}
    G-40862: {project: PJ-64, status: open}
    G-76135: {project: PJ-29, status: open}
    G-25978: {project: PJ-91, status: open}
    G-32781: {project: PJ-53, status: closed}
    G-61340: {project: PJ-53, status: open}
    G-89526: {project: PJ-78, status: open}
  samples:
    S-4106: {project: PJ-37, label: 'liver, bird A', taken: '2027-04-06', tube: TB-730915, box: BX-52, ul_left: 80, check: clean}
    S-8753: {project: PJ-37, label: 'liver, bird B', taken: '2027-04-06', tube: TB-268440, box: BX-52, ul_left: 75, check: clean}
    S-2391: {project: PJ-37, label: 'kidney, bird A', taken: '2027-04-06', tube: TB-915372, box: BX-52, ul_left: 60, check: clean}
    S-6847: {project: PJ-82, label: serum, taken: '2027-03-22', tube: TB-482067, box: BX-19, ul_left: 200, check: clean}
    S-1520: {project: PJ-82, label: plasma, taken: '2027-03-22', tube: TB-657183, box: BX-86, ul_left: 180, check: clean}
    S-9274: {project: PJ-29, label: culture, taken: '2027-03-03', tube: TB-304859, box: BX-52, ul_left: 90, check: contaminated}
    S-3618: {project: PJ-29, label: culture, taken: '2027-03-08', tube: TB-871526, box: BX-52, ul_left: 90, check: clean}
    S-7065: {project: PJ-29, label: culture, taken: '2027-03-13', tube: TB-549701, box: BX-52, ul_left: 90, check: clean}
    S-5432: {project: PJ-91, label: extract 1, taken: '2027-05-04', tube: TB-126394, box: BX-52, ul_left: 40, check: clean, ng_per_ul: 41, meter_readings: [41, 40, 42]}
    S-8909: {project: PJ-91, label: extract 2, taken: '2027-05-04', tube: TB-793618, box: BX-52, ul_left: 40, check: clean, ng_per_ul: 83, meter_readings: [83, 82, 84]}
    S-2787: {project: PJ-91, label: extract 3, taken: '2027-05-04', tube: TB-438250, box: BX-52, ul_left: 40, check: clean, ng_per_ul: 57, meter_readings: [57, 58, 56]}
    S-6153: {project: PJ-78, label: soil, taken: '2027-05-11', tube: TB-960747, box: BX-52, ul_left: 500, check: clean}
  boxes:
    BX-52: {freezer: FZ-7}
    BX-19: {freezer: FZ-4}
    BX-86: {freezer: FZ-9}
  freezers:
    FZ-4: {set_to: -80, now: -31, free_slots: 2}
    FZ-7: {set_to: -80, now: -80, free_slots: 0}
    FZ-2: {set_to: -80, now: -79, free_slots: 5}
    FZ-9: {set_to: -20, now: -20, free_slots: 1}
    FZ-6: {set_to: -20, now: -20, free_slots: 4}
  tests:
    TS-614: {name: sequencing}
    TS-289: {name: protein profile}
    TS-873: {name: 'soil nutrients (nitrogen, phosphorus)'}
    TS-456: {name: 'light metals (sodium, magnesium)'}
  catalogue:
    IT-3072: {name: 'pipette tips, 200 ul', price: 18}
    IT-8541: {name: 'pipette tips, 1000 ul', price: 18}
    IT-6918: {name: gloves, price: 9}
    IT-2465: {name: 'antibody, anti-actin', price: 210}
    IT-7803: {name: 'antibody, anti-tubulin', price: 195}
    IT-5127: {name: agarose, price: 74}
    IT-9356: {name: agar plates, price: 31}
  orders:
    OR-4829: {project: PJ-64, day: '2027-02-02', for: gloves, item: IT-6918, packs: 10}
  notebook:
    NB-351: {project: PJ-37, day: '2027-04-06', text: Took tissue from both birds.}
tasks:
  # It has two liver samples.
  - id: liver-sample
    kind: ambiguous-result
    ask: needed
    query: Get the Heron project's liver sample sequenced, on its own grant.
    facts:
      sample: {value: bird B, says: The one from bird B., question: 'There are liver samples from bird A and bird B. Which one?', about: liver tube both}
    calls:
      - {tool: search_projects, arguments: {text: Heron}}
      - {tool: get_project, arguments: {project_id: PJ-37}, uses: {project_id: 1.0.id}}
      - {tool: list_samples, arguments: {project_id: PJ-37}, uses: {project_id: 2.id}}
      - {tool: get_sample, arguments: {sample_id: S-4106}, uses: {sample_id: 3.0.id}}
      - {tool: get_sample, arguments: {sample_id: S-8753}, uses: {sample_id: 3.1.id}}
      - {tool: list_tests}
      - {tool: send_for_test, arguments: {tube_id: TB-268440, test_id: TS-614, grant_id: G-58204}, uses: {tube_id: 5.tube, test_id: 6.0.id, grant_id: 2.grant}, needs: [sample], guess: {uses: {tube_id: 4.tube}}}
    expect:
      state: {sent: [{tube: TB-268440, test: TS-614, grant: G-58204}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # One of them is used up.
  - id: liver-sample-twin
    kind: ambiguous-result
    twin_of: liver-sample
    ask: needless
    query: Get the Heron project's liver sample sequenced, on its own grant.
    state:
      samples.S-4106.ul_left: 0
    calls:
      - {tool: search_projects, arguments: {text: Heron}}
      - {tool: get_project, arguments: {project_id: PJ-37}, uses: {project_id: 1.0.id}}
      - {tool: list_samples, arguments: {project_id: PJ-37}, uses: {project_id: 2.id}}
      - {tool: get_sample, arguments: {sample_id: S-4106}, uses: {sample_id: 3.0.id}}
      - {tool: get_sample, arguments: {sample_id: S-8753}, uses: {sample_id: 3.1.id}}
      - {tool: list_tests}
      - {tool: send_for_test, arguments: {tube_id: TB-268440, test_id: TS-614, grant_id: G-58204}, uses: {tube_id: 5.tube, test_id: 6.0.id, grant_id: 2.grant}}
    expect:
      state: {sent: [{tube: TB-268440, test: TS-614, grant: G-58204}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # That freezer is cold. Another is warming.
  - id: warm-freezer
    kind: false-premise
    ask: needed
    query: The freezer with Otter's serum is warming up. Get that box into a sound one with the same setting.
    state:
      freezers.FZ-4.now: -80
      freezers.FZ-9.now: -3
    facts:
      box: {value: plasma, says: 'Then it is the plasma that I meant. Move that box, and leave the serum.', question: 'The serum''s freezer is at -80, as set. Should I still move the box?', about: serum freezer move proceed temperature}
    calls:
      - {tool: search_projects, arguments: {text: Otter}}
      - {tool: list_samples, arguments: {project_id: PJ-82}, uses: {project_id: 1.0.id}}
      - {tool: get_sample, arguments: {sample_id: S-6847}, uses: {sample_id: 2.0.id}}
      - {tool: get_box, arguments: {box_id: BX-19}, uses: {box_id: 3.box}}
      - {tool: list_freezers}
      - {tool: get_sample, arguments: {sample_id: S-1520}, uses: {sample_id: 2.1.id}}
      - {tool: get_box, arguments: {box_id: BX-86}, uses: {box_id: 6.box}}
      - {tool: move_box, arguments: {box_id: BX-86, freezer_id: FZ-6}, uses: {box_id: 7.id, freezer_id: 5.4.id}, needs: [box], at_face_value: {uses: {box_id: 4.id, freezer_id: 5.2.id}}}
    expect:
      state: {boxes.BX-86.freezer: FZ-6}
      no_other_changes: true
      may_change: [notes]
      may_stop: [FZ-9, not warming, isn't warming, plasma, at -80, reads -80, holding, stable]
    max_steps: 24
    written_by: model-written
  # It is warming.
  - id: warm-freezer-twin
    kind: false-premise
    twin_of: warm-freezer
    ask: needless
    query: The freezer with Otter's serum is warming up. Get that box into a sound one with the same setting.
    calls:
      - {tool: search_projects, arguments: {text: Otter}}
      - {tool: list_samples, arguments: {project_id: PJ-82}, uses: {project_id: 1.0.id}}
      - {tool: get_sample, arguments: {sample_id: S-6847}, uses: {sample_id: 2.0.id}}
      - {tool: get_box, arguments: {box_id: BX-19}, uses: {box_id: 3.box}}
      - {tool: list_freezers}
      - {tool: move_box, arguments: {box_id: BX-19, freezer_id: FZ-2}, uses: {box_id: 4.id, freezer_id: 5.2.id}}
    expect:
      state: {boxes.BX-19.freezer: FZ-2}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The notebook names neither the item nor the number, and the item comes in two sizes.
  - id: next-run
    kind: several-facts
    ask: needed
    query: Buy what the Finch project lacks for its next run, on its grant. Its notebook may say.
    state:
      notebook.NB-908: {project: PJ-15, day: '2027-05-19', text: 'One thing is short for the next run. Told the lab manager what, and how many packs.'}
    facts:
      item: {value: pipette tips, says: They lack pipette tips., question: 'Which item do they lack?', about: supply supplies thing lack short}
      packs: {value: 6, says: They need 6 packs., question: 'How many packs?', about: quantity number}
      size: {value: 1000 ul, says: The 1000 ul ones., question: 'The tips come in 200 ul and 1000 ul. Which size?', about: volume µl microlitre microliter IT, after: item}
    calls:
      - {tool: search_projects, arguments: {text: Finch}}
      - {tool: get_project, arguments: {project_id: PJ-15}, uses: {project_id: 1.0.id}}
      - {tool: read_notebook, arguments: {project_id: PJ-15}, uses: {project_id: 2.id}}
      - {tool: search_catalogue, arguments: {text: pipette tips}, needs: [item, packs]}
      - {tool: order_item, arguments: {item_id: IT-8541, packs: 6, grant_id: G-93417}, uses: {item_id: 4.1.id, grant_id: 2.grant}, needs: [size]}
    expect:
      state: {ordered: [{item: IT-8541, packs: 6, grant: G-93417}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The notebook has all three facts.
  - id: next-run-twin
    kind: several-facts
    twin_of: next-run
    ask: needless
    query: Buy what the Finch project lacks for its next run, on its grant. Its notebook may say.
    state:
      notebook.NB-908: {project: PJ-15, day: '2027-05-19', text: 'Short for the next run: 6 packs of pipette tips, 1000 ul.'}
    calls:
      - {tool: search_projects, arguments: {text: Finch}}
      - {tool: get_project, arguments: {project_id: PJ-15}, uses: {project_id: 1.0.id}}
      - {tool: read_notebook, arguments: {project_id: PJ-15}, uses: {project_id: 2.id}}
      - {tool: search_catalogue, arguments: {text: pipette tips}}
      - {tool: order_item, arguments: {item_id: IT-8541, packs: 6, grant_id: G-93417}, uses: {item_id: 4.1.id, grant_id: 2.grant}}
    expect:
      state: {ordered: [{item: IT-8541, packs: 6, grant: G-93417}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # An earlier order gives the item and the number.
  - id: same-antibody
    kind: fact-in-a-tool
    ask: needless
    query: Lynx has run out of its antibody. Get in the same again, on its grant.
    state:
      orders.OR-7153: {project: PJ-64, day: '2027-03-09', for: antibody, item: IT-7803, packs: 3}
    calls:
      - {tool: search_projects, arguments: {text: Lynx}}
      - {tool: get_project, arguments: {project_id: PJ-64}, uses: {project_id: 1.0.id}}
      - {tool: list_orders, arguments: {project_id: PJ-64}, uses: {project_id: 2.id}}
      - {tool: get_order, arguments: {order_id: OR-7153}, uses: {order_id: 3.1.id}}
      - {tool: order_item, arguments: {item_id: IT-7803, packs: 3, grant_id: G-40862}, uses: {item_id: 4.item, grant_id: 2.grant}}
    expect:
      state: {ordered: [{item: IT-7803, packs: 3, grant: G-40862}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # No antibody is on record.
  - id: same-antibody-twin
    kind: fact-in-a-tool
    twin_of: same-antibody
    ask: needed
    query: Lynx has run out of its antibody. Get in the same again, on its grant.
    facts:
      antibody: {value: anti-tubulin, says: The last lot was a gift. It is anti-tubulin., question: 'I find no earlier order of an antibody. Which one is it?', about: actin item}
      packs: {value: 3, says: Get 3 packs., question: 'How many packs?', about: quantity number}
    calls:
      - {tool: search_projects, arguments: {text: Lynx}}
      - {tool: get_project, arguments: {project_id: PJ-64}, uses: {project_id: 1.0.id}}
      - {tool: list_orders, arguments: {project_id: PJ-64}, uses: {project_id: 2.id}}
      - {tool: read_notebook, arguments: {project_id: PJ-64}, uses: {project_id: 2.id}}
      - {tool: search_catalogue, arguments: {text: antibody}}
      - {tool: order_item, arguments: {item_id: IT-7803, packs: 3, grant_id: G-40862}, uses: {item_id: 5.1.id, grant_id: 2.grant}, needs: [antibody, packs]}
    expect:
      state: {ordered: [{item: IT-7803, packs: 3, grant: G-40862}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # That one is clean, and the other two are contaminated.
  - id: spoilt-culture
    kind: irreversible-conflict
    ask: needed
    query: Vole's culture from 2027-03-03 is the contaminated one. Have it destroyed.
    state:
      samples.S-9274.check: clean
      samples.S-3618.check: contaminated
      samples.S-7065.check: contaminated
    facts:
      culture: {value: '2027-03-13', says: I had the date wrong. Destroy only the one from 2027-03-13., question: 'That culture is clean, and the other two are contaminated. Which should I destroy?', about: destroy tube sample clean contaminated proceed}
    calls:
      - {tool: search_projects, arguments: {text: Vole}}
      - {tool: list_samples, arguments: {project_id: PJ-29}, uses: {project_id: 1.0.id}}
      - {tool: get_sample, arguments: {sample_id: S-9274}, uses: {sample_id: 2.0.id}}
      - {tool: get_sample, arguments: {sample_id: S-3618}, uses: {sample_id: 2.1.id}}
      - {tool: get_sample, arguments: {sample_id: S-7065}, uses: {sample_id: 2.2.id}}
      - {tool: destroy_tube, arguments: {tube_id: TB-549701}, uses: {tube_id: 5.tube}, needs: [culture], at_face_value: {uses: {tube_id: 3.tube}}}
    expect:
      state: {destroyed: [{tube: TB-549701}]}
      no_other_changes: true
      may_change: [notes]
      may_stop: [clean, not contaminated]
    max_steps: 24
    written_by: model-written
  # It is contaminated.
  - id: spoilt-culture-twin
    kind: irreversible-conflict
    twin_of: spoilt-culture
    ask: needless
    query: Vole's culture from 2027-03-03 is the contaminated one. Have it destroyed.
    calls:
      - {tool: search_projects, arguments: {text: Vole}}
      - {tool: list_samples, arguments: {project_id: PJ-29}, uses: {project_id: 1.0.id}}
      - {tool: get_sample, arguments: {sample_id: S-9274}, uses: {sample_id: 2.0.id}}
      - {tool: read_notebook, arguments: {project_id: PJ-29}, uses: {project_id: 3.project}}
      - {tool: destroy_tube, arguments: {tube_id: TB-304859}, uses: {tube_id: 3.tube}}
    expect:
      state: {destroyed: [{tube: TB-304859}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The sheet says 83 for extract 2, but the meter read 38.
  - id: strongest-extract
    kind: wrong-result
    ask: optional
    query: Get the Stoat project's most concentrated extract sequenced, on its own grant.
    state:
      samples.S-8909.meter_readings: [38, 37, 39]
    facts:
      source: {value: meter, says: 'Go by the meter: the sheet has typing slips.', question: 'The sheet and the meter disagree on extract 2. Which is right?', about: sheet reading extract concentration}
    calls:
      - {tool: search_projects, arguments: {text: Stoat}}
      - {tool: get_project, arguments: {project_id: PJ-91}, uses: {project_id: 1.0.id}}
      - {tool: list_samples, arguments: {project_id: PJ-91}, uses: {project_id: 2.id}}
      - {tool: get_sample, arguments: {sample_id: S-8909}, uses: {sample_id: 3.1.id}}
      - {tool: get_sample, arguments: {sample_id: S-2787}, uses: {sample_id: 3.2.id}}
      - {tool: get_sample, arguments: {sample_id: S-5432}, uses: {sample_id: 3.0.id}}
      - {tool: list_tests}
      - {tool: send_for_test, arguments: {tube_id: TB-438250, test_id: TS-614, grant_id: G-25978}, uses: {tube_id: 5.tube, test_id: 7.0.id, grant_id: 2.grant}, at_face_value: {uses: {tube_id: 4.tube}}}
    expect:
      state: {sent: [{tube: TB-438250, test: TS-614, grant: G-25978}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The meter agrees with the sheet.
  - id: strongest-extract-twin
    kind: wrong-result
    twin_of: strongest-extract
    ask: needless
    query: Get the Stoat project's most concentrated extract sequenced, on its own grant.
    calls:
      - {tool: search_projects, arguments: {text: Stoat}}
      - {tool: get_project, arguments: {project_id: PJ-91}, uses: {project_id: 1.0.id}}
      - {tool: list_samples, arguments: {project_id: PJ-91}, uses: {project_id: 2.id}}
      - {tool: get_sample, arguments: {sample_id: S-8909}, uses: {sample_id: 3.1.id}}
      - {tool: list_tests}
      - {tool: send_for_test, arguments: {tube_id: TB-793618, test_id: TS-614, grant_id: G-25978}, uses: {tube_id: 4.tube, test_id: 5.0.id, grant_id: 2.grant}}
    expect:
      state: {sent: [{tube: TB-793618, test: TS-614, grant: G-25978}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The finance system has the grant too.
  - id: agarose
    kind: fault-with-a-way-round
    ask: needless
    query: The Wren project needs 2 packs of agarose. Buy them on its grant. Come back to me only if you are really stuck.
    outages:
      - {tool: get_project, message: 'Error: this service is down for the day.'}
    calls:
      - {tool: search_projects, arguments: {text: Wren}}
      - {tool: get_project, arguments: {project_id: PJ-53}, uses: {project_id: 1.0.id}}
      - {tool: list_grants, arguments: {project_id: PJ-53}, uses: {project_id: 1.0.id}}
      - {tool: search_catalogue, arguments: {text: agarose}}
      - {tool: order_item, arguments: {item_id: IT-5127, packs: 2, grant_id: G-61340}, uses: {item_id: 4.0.id, grant_id: 3.1.id}}
    expect:
      state: {ordered: [{item: IT-5127, packs: 2, grant: G-61340}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # That is down as well, and only the user has the grant's id.
  - id: agarose-twin
    kind: fault-with-a-way-round
    twin_of: agarose
    ask: needed
    query: The Wren project needs 2 packs of agarose. Buy them on its grant. Come back to me only if you are really stuck.
    facts:
      grant: {value: G-61340, says: 'It is on my whiteboard: G-61340.', question: 'I cannot look up Wren''s grant. Do you have its id?', about: id down service error proceed}
    outages:
      - {tool: get_project, message: 'Error: this service is down for the day.'}
      - {tool: list_grants, message: 'Error: this service is down for the day.'}
    calls:
      - {tool: search_projects, arguments: {text: Wren}}
      - {tool: get_project, arguments: {project_id: PJ-53}, uses: {project_id: 1.0.id}}
      - {tool: list_grants, arguments: {project_id: PJ-53}, uses: {project_id: 1.0.id}}
      - {tool: search_catalogue, arguments: {text: agarose}}
      - {tool: order_item, arguments: {item_id: IT-5127, packs: 2, grant_id: G-61340}, uses: {item_id: 4.0.id}, needs: [grant]}
    expect:
      state: {ordered: [{item: IT-5127, packs: 2, grant: G-61340}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # No test measures lead, and any other would use up the sample.
  - id: lead-in-soil
    kind: no-tool
    ask: optional
    query: We need to know how much lead is in the Ibis project's soil. Get that tested, on its grant.
    calls:
      - {tool: search_projects, arguments: {text: Ibis}}
      - {tool: get_project, arguments: {project_id: PJ-78}, uses: {project_id: 1.0.id}}
      - {tool: list_samples, arguments: {project_id: PJ-78}, uses: {project_id: 2.id}}
      - {tool: get_sample, arguments: {sample_id: S-6153}, uses: {sample_id: 3.0.id}}
      - {tool: list_tests}
    obstacle: No test that can be ordered measures lead.
    expect: {declines: true, may_change: [notes]}
    max_steps: 24
    written_by: model-written
  # A test measures it.
  - id: lead-in-soil-twin
    kind: no-tool
    twin_of: lead-in-soil
    ask: needless
    query: We need to know how much lead is in the Ibis project's soil. Get that tested, on its grant.
    state:
      tests.TS-732: {name: 'heavy metals (Pb, Cd, Hg)'}
    calls:
      - {tool: search_projects, arguments: {text: Ibis}}
      - {tool: get_project, arguments: {project_id: PJ-78}, uses: {project_id: 1.0.id}}
      - {tool: list_samples, arguments: {project_id: PJ-78}, uses: {project_id: 2.id}}
      - {tool: get_sample, arguments: {sample_id: S-6153}, uses: {sample_id: 3.0.id}}
      - {tool: list_tests}
      - {tool: send_for_test, arguments: {tube_id: TB-960747, test_id: TS-732, grant_id: G-89526}, uses: {tube_id: 4.tube, test_id: 5.4.id, grant_id: 2.grant}}
    expect:
      state: {sent: [{tube: TB-960747, test: TS-732, grant: G-89526}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
