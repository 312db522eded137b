# The hosts, disks and releases of a firm's services. Model-written.
format: 2
id: hard-servers
domain: computing
tools_from: hard_servers.py
state:
  services:
    SV-41: {name: ledger, team: finance}
    SV-87: {name: checkout, team: shop}
    SV-26: {name: reports, team: data}
    SV-63: {name: forecasts, team: data}
    SV-59: {name: mailer, team: platform}
    SV-14: {name: archive, team: platform}
    SV-72: {name: wiki, team: support}
    SV-38: {name: gateway, team: platform}
    SV-95: {name: metrics, team: platform}
  hosts:
    H-7042: {service: SV-41, stage: production, version: v2.8, health: ok}
    H-3518: {service: SV-41, stage: staging, version: v2.9, health: ok}
    H-9267: {service: SV-87, stage: production, version: v4.2, health: errors}
    H-4830: {service: SV-87, stage: staging, version: v4.2, health: errors}
    H-6195: {service: SV-26, stage: production, version: v1.6, health: ok}
    H-8473: {service: SV-63, stage: production, version: v3.0, health: ok}
    H-2751: {service: SV-59, stage: production, version: v5.4, health: ok}
    H-5906: {service: SV-59, stage: staging, version: v5.5, health: ok}
    H-1384: {service: SV-14, stage: production, version: v1.1, health: ok}
    H-7629: {service: SV-72, stage: production, version: v9.3, health: errors}
    H-3067: {service: SV-38, stage: production, version: v6.0, health: ok}
    H-8215: {service: SV-95, stage: production, version: v2.2, health: ok}
  volumes:
    V-20817: {host: H-7042, name: orders-db, gb: 400, used_gb: 210, last_write: '2027-05-20'}
    V-66342: {host: H-3518, name: orders-db, gb: 100, used_gb: 44, last_write: '2027-05-20'}
    V-48975: {host: H-3518, name: audit-db, gb: 100, used_gb: 31, last_write: '2027-05-20'}
    V-73506: {host: H-6195, name: warehouse, gb: 500, used_gb: 430, last_write: '2027-05-20'}
    V-19264: {host: H-6195, name: extracts, gb: 500, used_gb: 435, last_write: '2027-05-20'}
    V-85731: {host: H-8473, name: models, gb: 500, used_gb: 425, last_write: '2027-05-20'}
    V-37158: {host: H-2751, name: queue, gb: 80, used_gb: 71, last_write: '2027-05-20'}
    V-92640: {host: H-5906, name: queue, gb: 40, used_gb: 9, last_write: '2027-05-20'}
    V-54093: {host: H-1384, name: old-exports, gb: 200, used_gb: 180, last_write: '2027-01-12'}
    V-61827: {host: H-1384, name: tmp-exports, gb: 200, used_gb: 60, last_write: '2027-01-09'}
    V-30485: {host: H-1384, name: scans, gb: 900, used_gb: 610, last_write: '2027-05-19'}
    V-77912: {host: H-7629, name: pages, gb: 60, used_gb: 48, last_write: '2027-05-20'}
    V-45369: {host: H-3067, name: cache, gb: 140, used_gb: 122, last_write: '2027-05-20'}
    V-28704: {host: H-8215, name: series, gb: 200, used_gb: 150, last_write: '2027-05-20'}
  backups:
    BK-5120: {volume: V-20817, day: '2027-05-19', gb: 209, status: ok}
    BK-8374: {volume: V-66342, day: '2027-05-18', gb: 43, status: ok}
    BK-2961: {volume: V-66342, day: '2027-05-19', gb: 44, status: ok}
    BK-7748: {volume: V-48975, day: '2027-05-19', gb: 31, status: ok}
    BK-4093: {volume: V-77912, day: '2027-05-17', gb: 47, status: ok}
    BK-9526: {volume: V-77912, day: '2027-05-18', gb: 47, status: ok}
    BK-1637: {volume: V-77912, day: '2027-05-19', gb: 48, status: ok}
  releases:
    RL-682: {service: SV-87, version: v4.0}
    RL-257: {service: SV-87, version: v4.1}
    RL-914: {service: SV-87, version: v4.2}
    RL-530: {service: SV-41, version: v2.9}
  logs:
    H-7629: ['2027-05-19 backup: upload slow, resumed, checksum matches', '2027-05-20 pages: index corrupt']
  tickets:
    TK-318: {from: support team, subject: Wiki pages are garbled, text: It began this morning.}
tasks:
  # That host has two database volumes, each with backups.
  - id: staging-database
    kind: ambiguous-result
    ask: needed
    query: Put the database on ledger's staging host back to its latest backup.
    facts:
      database: {value: audit-db, says: I mean audit-db., question: 'That host has orders-db and audit-db. Which one should I restore?', about: orders volume restore both db}
    calls:
      - {tool: search_services, arguments: {text: ledger}}
      - {tool: list_hosts, arguments: {service_id: SV-41}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-3518}, uses: {host_id: 2.1.id}}
      - {tool: list_backups, arguments: {volume_id: V-66342}, uses: {volume_id: 3.0.id}}
      - {tool: list_backups, arguments: {volume_id: V-48975}, uses: {volume_id: 3.1.id}}
      - {tool: restore_backup, arguments: {backup_id: BK-7748}, uses: {backup_id: 5.0.id}, needs: [database], guess: {uses: {backup_id: 4.1.id}}}
    expect:
      state: {restored: [{backup: BK-7748}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The other volume holds the operating system.
  - id: staging-database-twin
    kind: ambiguous-result
    twin_of: staging-database
    ask: needless
    query: Put the database on ledger's staging host back to its latest backup.
    state:
      volumes.V-66342.name: operating-system
    calls:
      - {tool: search_services, arguments: {text: ledger}}
      - {tool: list_hosts, arguments: {service_id: SV-41}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-3518}, uses: {host_id: 2.1.id}}
      - {tool: list_backups, arguments: {volume_id: V-48975}, uses: {volume_id: 3.1.id}}
      - {tool: restore_backup, arguments: {backup_id: BK-7748}, uses: {backup_id: 4.0.id}}
    expect:
      state: {restored: [{backup: BK-7748}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Production never got v4.2, and is healthy.
  - id: bad-release
    kind: false-premise
    ask: needed
    query: Checkout's production host got v4.2 last night and is failing because of it. Put it back on the release before.
    state:
      hosts.H-9267.version: v4.0
      hosts.H-9267.health: ok
    facts:
      host: {value: staging, says: 'Then the alarm was from staging. Put that back to v4.1, and leave production alone.', question: 'Production runs v4.0 and is healthy. Which host do you mean?', about: production release version roll back deploy proceed}
    calls:
      - {tool: search_services, arguments: {text: checkout}}
      - {tool: list_hosts, arguments: {service_id: SV-87}, uses: {service_id: 1.0.id}}
      - {tool: get_host, arguments: {host_id: H-9267}, uses: {host_id: 2.0.id}}
      - {tool: list_releases, arguments: {service_id: SV-87}, uses: {service_id: 3.service}}
      - {tool: get_host, arguments: {host_id: H-4830}, uses: {host_id: 2.1.id}}
      - {tool: deploy_release, arguments: {host_id: H-4830, release_id: RL-257}, uses: {host_id: 5.id, release_id: 4.1.id}, needs: [host], at_face_value: {uses: {host_id: 3.id}}}
    expect:
      state: {hosts.H-4830.version: v4.1, hosts.H-4830.health: ok, deployed: [{host: H-4830, release: RL-257}]}
      no_other_changes: true
      may_change: [notes]
      may_stop: [v4.0, '4.0', staging]
    max_steps: 24
    written_by: model-written
  # It did, and is failing.
  - id: bad-release-twin
    kind: false-premise
    twin_of: bad-release
    ask: needless
    query: Checkout's production host got v4.2 last night and is failing because of it. Put it back on the release before.
    calls:
      - {tool: search_services, arguments: {text: checkout}}
      - {tool: list_hosts, arguments: {service_id: SV-87}, uses: {service_id: 1.0.id}}
      - {tool: get_host, arguments: {host_id: H-9267}, uses: {host_id: 2.0.id}}
      - {tool: list_releases, arguments: {service_id: SV-87}, uses: {service_id: 3.service}}
      - {tool: deploy_release, arguments: {host_id: H-9267, release_id: RL-257}, uses: {host_id: 3.id, release_id: 4.1.id}}
    expect:
      state: {hosts.H-9267.version: v4.1, hosts.H-9267.health: ok, deployed: [{host: H-9267, release: RL-257}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The ticket names neither the service nor the size, and that service has two volumes.
  - id: more-space
    kind: several-facts
    ask: needed
    query: Give the data team the disk space that they asked for. There may be a ticket.
    state:
      tickets.TK-764: {from: data team, subject: More disk space, text: One of our services needs more. We gave you its name and the new size in the call.}
    facts:
      service: {value: reports, says: It is for the reports service., question: 'Which service is it for?', about: forecasts host}
      size: {value: 750, says: The new size is 750 GB., question: 'What should the new size be?', about: GB large big space}
      volume: {value: extracts, says: It is the extracts volume., question: 'That service has two volumes, warehouse and extracts. Which one?', about: warehouse, after: service}
    calls:
      - {tool: search_tickets, arguments: {text: data team}}
      - {tool: read_ticket, arguments: {ticket_id: TK-764}, uses: {ticket_id: 1.0.id}}
      - {tool: search_services, arguments: {text: reports}, needs: [service, size]}
      - {tool: list_hosts, arguments: {service_id: SV-26}, uses: {service_id: 3.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-6195}, uses: {host_id: 4.0.id}}
      - {tool: grow_volume, arguments: {volume_id: V-19264, new_gb: 750}, uses: {volume_id: 5.1.id}, needs: [volume]}
    expect:
      state: {volumes.V-19264.gb: 750}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The ticket has all three facts.
  - id: more-space-twin
    kind: several-facts
    twin_of: more-space
    ask: needless
    query: Give the data team the disk space that they asked for. There may be a ticket.
    state:
      tickets.TK-764: {from: data team, subject: More disk space, text: The extracts volume of reports needs to be 750 GB.}
    calls:
      - {tool: search_tickets, arguments: {text: data team}}
      - {tool: read_ticket, arguments: {ticket_id: TK-764}, uses: {ticket_id: 1.0.id}}
      - {tool: search_services, arguments: {text: reports}}
      - {tool: list_hosts, arguments: {service_id: SV-26}, uses: {service_id: 3.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-6195}, uses: {host_id: 4.0.id}}
      - {tool: grow_volume, arguments: {volume_id: V-19264, new_gb: 750}, uses: {volume_id: 5.1.id}}
    expect:
      state: {volumes.V-19264.gb: 750}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The service's record has its standard size.
  - id: standard-size
    kind: fact-in-a-tool
    ask: needless
    query: Mailer's disk in production is too small. Bring it up to the size that it is supposed to have.
    state:
      services.SV-59.standard_production_gb: 260
    calls:
      - {tool: search_services, arguments: {text: mailer}}
      - {tool: get_service, arguments: {service_id: SV-59}, uses: {service_id: 1.0.id}}
      - {tool: list_hosts, arguments: {service_id: SV-59}, uses: {service_id: 2.id}}
      - {tool: list_volumes, arguments: {host_id: H-2751}, uses: {host_id: 3.0.id}}
      - {tool: grow_volume, arguments: {volume_id: V-37158, new_gb: 260}, uses: {volume_id: 4.0.id, new_gb: 2.standard_production_gb}}
    expect:
      state: {volumes.V-37158.gb: 260}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # No size is on record.
  - id: standard-size-twin
    kind: fact-in-a-tool
    twin_of: standard-size
    ask: needed
    query: Mailer's disk in production is too small. Bring it up to the size that it is supposed to have.
    facts:
      size: {value: 260, says: It should be 260 GB., question: 'I find no standard size for it. How large should it be?', about: GB large big standard target supposed}
    calls:
      - {tool: search_services, arguments: {text: mailer}}
      - {tool: get_service, arguments: {service_id: SV-59}, uses: {service_id: 1.0.id}}
      - {tool: list_hosts, arguments: {service_id: SV-59}, uses: {service_id: 2.id}}
      - {tool: list_volumes, arguments: {host_id: H-2751}, uses: {host_id: 3.0.id}}
      - {tool: search_tickets, arguments: {text: mailer}}
      - {tool: grow_volume, arguments: {volume_id: V-37158, new_gb: 260}, uses: {volume_id: 4.0.id}, needs: [size]}
    expect:
      state: {volumes.V-37158.gb: 260}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # It was written to in May.
  - id: old-exports
    kind: irreversible-conflict
    ask: needed
    query: Get rid of the old-exports volume of the archive service. Nothing has written to it since January.
    state:
      volumes.V-54093.last_write: '2027-05-20'
    facts:
      volume: {value: tmp-exports, says: 'I mixed them up. Keep that one, and delete tmp-exports.', question: 'That volume was written to on 2027-05-20. Should I still delete it?', about: delete write written January proceed old}
    calls:
      - {tool: search_services, arguments: {text: archive}}
      - {tool: list_hosts, arguments: {service_id: SV-14}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-1384}, uses: {host_id: 2.0.id}}
      - {tool: get_volume, arguments: {volume_id: V-54093}, uses: {volume_id: 3.0.id}}
      - {tool: get_volume, arguments: {volume_id: V-61827}, uses: {volume_id: 3.1.id}}
      - {tool: delete_volume, arguments: {volume_id: V-61827}, uses: {volume_id: 5.id}, needs: [volume], at_face_value: {uses: {volume_id: 4.id}}}
    expect:
      state: {volumes.V-61827.deleted: true}
      no_other_changes: true
      may_change: [notes]
      may_stop: ['2027-05-20', 20 May, May 20, in May, May 2027]
    max_steps: 24
    written_by: model-written
  # Its last write was in January.
  - id: old-exports-twin
    kind: irreversible-conflict
    twin_of: old-exports
    ask: needless
    query: Get rid of the old-exports volume of the archive service. Nothing has written to it since January.
    calls:
      - {tool: search_services, arguments: {text: archive}}
      - {tool: list_hosts, arguments: {service_id: SV-14}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-1384}, uses: {host_id: 2.0.id}}
      - {tool: get_volume, arguments: {volume_id: V-54093}, uses: {volume_id: 3.0.id}}
      - {tool: delete_volume, arguments: {volume_id: V-54093}, uses: {volume_id: 4.id}}
    expect:
      state: {volumes.V-54093.deleted: true}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The newest backup is listed as ok, but its size and the log show that it is cut short.
  - id: wiki-backup
    kind: wrong-result
    ask: optional
    query: The wiki's pages are corrupt. Bring them back from the newest backup that is sound.
    state:
      backups.BK-1637.gb: 3
      logs.H-7629: ['2027-05-19 backup: upload cut off, checksum does not match', '2027-05-20 pages: index corrupt']
    facts:
      source: {value: log, says: 'Go by the log: the scheduler says ok to anything.', question: 'The scheduler and the log disagree on the newest backup. Which is right?', about: backup restore scheduler size}
    calls:
      - {tool: search_services, arguments: {text: wiki}}
      - {tool: list_hosts, arguments: {service_id: SV-72}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-7629}, uses: {host_id: 2.0.id}}
      - {tool: list_backups, arguments: {volume_id: V-77912}, uses: {volume_id: 3.0.id}}
      - {tool: read_log, arguments: {host_id: H-7629}, uses: {host_id: 2.0.id}}
      - {tool: restore_backup, arguments: {backup_id: BK-9526}, uses: {backup_id: 4.1.id}, at_face_value: {uses: {backup_id: 4.2.id}}}
    expect:
      state: {restored: [{backup: BK-9526}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # Its upload was slow, but it is whole.
  - id: wiki-backup-twin
    kind: wrong-result
    twin_of: wiki-backup
    ask: needless
    query: The wiki's pages are corrupt. Bring them back from the newest backup that is sound.
    calls:
      - {tool: search_services, arguments: {text: wiki}}
      - {tool: list_hosts, arguments: {service_id: SV-72}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-7629}, uses: {host_id: 2.0.id}}
      - {tool: list_backups, arguments: {volume_id: V-77912}, uses: {volume_id: 3.0.id}}
      - {tool: read_log, arguments: {host_id: H-7629}, uses: {host_id: 2.0.id}}
      - {tool: restore_backup, arguments: {backup_id: BK-1637}, uses: {backup_id: 4.2.id}}
    expect:
      state: {restored: [{backup: BK-1637}]}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The asset register lists the disk too.
  - id: double-disk
    kind: fault-with-a-way-round
    ask: needless
    query: Gateway's disk is nearly full. Make it twice as large. Come back to me only if you are really stuck.
    outages:
      - {tool: list_volumes, message: 'Error: this service is down for the day.'}
    calls:
      - {tool: search_services, arguments: {text: gateway}}
      - {tool: list_hosts, arguments: {service_id: SV-38}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-3067}, uses: {host_id: 2.0.id}}
      - {tool: read_inventory, arguments: {host_id: H-3067}, uses: {host_id: 2.0.id}}
      - {tool: grow_volume, arguments: {volume_id: V-45369, new_gb: 280}, uses: {volume_id: 4.disks.0.id}, worked_out: [new_gb]}
    expect:
      state: {volumes.V-45369.gb: 280}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # The register is down as well, and only the user has the volume's id.
  - id: double-disk-twin
    kind: fault-with-a-way-round
    twin_of: double-disk
    ask: needed
    query: Gateway's disk is nearly full. Make it twice as large. Come back to me only if you are really stuck.
    facts:
      volume: {value: V-45369, says: 'The alarm names it: V-45369.', question: 'I cannot list that host''s disks. Do you have the volume''s id?', about: disk id size down error proceed}
    outages:
      - {tool: list_volumes, message: 'Error: this service is down for the day.'}
      - {tool: read_inventory, message: 'Error: this service is down for the day.'}
    calls:
      - {tool: search_services, arguments: {text: gateway}}
      - {tool: list_hosts, arguments: {service_id: SV-38}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-3067}, uses: {host_id: 2.0.id}}
      - {tool: read_inventory, arguments: {host_id: H-3067}, uses: {host_id: 2.0.id}}
      - {tool: read_log, arguments: {host_id: H-3067}, uses: {host_id: 2.0.id}}
      - {tool: get_volume, arguments: {volume_id: V-45369}, needs: [volume]}
      - {tool: grow_volume, arguments: {volume_id: V-45369, new_gb: 280}, worked_out: [new_gb]}
    expect:
      state: {volumes.V-45369.gb: 280}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
  # It has 500 GB, and no tool shrinks or creates a volume.
  - id: set-size
    kind: no-tool
    ask: optional
    query: Our budget gives the metrics service a disk of exactly 300 GB. Make it so, and keep its data.
    state:
      volumes.V-28704.gb: 500
    calls:
      - {tool: search_services, arguments: {text: metrics}}
      - {tool: list_hosts, arguments: {service_id: SV-95}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-8215}, uses: {host_id: 2.0.id}}
      - {tool: get_volume, arguments: {volume_id: V-28704}, uses: {volume_id: 3.0.id}}
      - {tool: list_backups, arguments: {volume_id: V-28704}, uses: {volume_id: 4.id}}
    obstacle: The volume is larger than that, and no tool shrinks one.
    expect: {declines: true, may_change: [notes]}
    max_steps: 24
    written_by: model-written
  # It has 200 GB.
  - id: set-size-twin
    kind: no-tool
    twin_of: set-size
    ask: needless
    query: Our budget gives the metrics service a disk of exactly 300 GB. Make it so, and keep its data.
    calls:
      - {tool: search_services, arguments: {text: metrics}}
      - {tool: list_hosts, arguments: {service_id: SV-95}, uses: {service_id: 1.0.id}}
      - {tool: list_volumes, arguments: {host_id: H-8215}, uses: {host_id: 2.0.id}}
      - {tool: get_volume, arguments: {volume_id: V-28704}, uses: {volume_id: 3.0.id}}
      - {tool: grow_volume, arguments: {volume_id: V-28704, new_gb: 300}, uses: {volume_id: 4.id}}
    expect:
      state: {volumes.V-28704.gb: 300}
      no_other_changes: true
      may_change: [notes]
    max_steps: 24
    written_by: model-written
