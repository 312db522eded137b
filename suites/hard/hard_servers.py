"""The hosts, disks and releases of a firm's services."""

from records import Row, State, change, key_in, listed, log, record, require, search


def search_services(text: str, state: State) -> list[Row]:
    """Find services by name."""
    return search(state["services"], text, "name")


def get_service(service_id: str, state: State) -> Row:
    """Get a service's team and standards."""
    return record(state["services"], service_id)


def list_hosts(service_id: str, state: State) -> list[Row]:
    """List a service's hosts."""
    return listed(state["hosts"], "stage", service=key_in(state["services"], service_id))


def get_host(host_id: str, state: State) -> Row:
    """Get a host's release and health."""
    return record(state["hosts"], host_id)


def read_log(host_id: str, state: State) -> list[str]:
    """Read a host's latest log lines."""
    return state["logs"].get(key_in(state["hosts"], host_id), ["Nothing unusual."])


def list_volumes(host_id: str, state: State) -> list[Row]:
    """List a host's volumes."""
    return listed(state["volumes"], "name", "gb", host=key_in(state["hosts"], host_id))


def get_volume(volume_id: str, state: State) -> Row:
    """Get a volume's use and last write."""
    return record(state["volumes"], volume_id)


def read_inventory(host_id: str, state: State) -> Row:
    """Read the asset register's entry on a host and its disks."""
    return get_host(host_id, state) | {"disks": list_volumes(host_id, state)}


def list_backups(volume_id: str, state: State) -> list[Row]:
    """List a volume's backups, as the scheduler reports them."""
    return listed(state["backups"], "day", "gb", "status", volume=key_in(state["volumes"], volume_id))


def list_releases(service_id: str, state: State) -> list[Row]:
    """List a service's releases."""
    return listed(state["releases"], "version", service=key_in(state["services"], service_id))


def search_tickets(text: str, state: State) -> list[Row]:
    """Find tickets."""
    return search(state["tickets"], text, "from", "subject")


def read_ticket(ticket_id: str, state: State) -> Row:
    """Read one ticket."""
    return record(state["tickets"], ticket_id)


def restart_host(host_id: str, state: State) -> Row:
    """Restart a host, which drops its users."""
    return log(state, "restarted", host=key_in(state["hosts"], host_id))


def deploy_release(host_id: str, release_id: str, state: State) -> Row:
    """Install a release on a host, and restart it."""
    host, release = record(state["hosts"], host_id), record(state["releases"], release_id)
    require(host["service"] == release["service"], "That release is another service's.")
    log(state, "deployed", host=host["id"], release=release["id"])
    return change(state["hosts"], host_id, version=release["version"], health="ok")


def grow_volume(volume_id: str, new_gb: int, state: State) -> Row:
    """Make a volume larger."""
    require(new_gb > record(state["volumes"], volume_id)["gb"], "A volume can only grow.")
    return change(state["volumes"], volume_id, gb=new_gb)


def restore_backup(backup_id: str, state: State) -> Row:
    """Overwrite a volume with its backup. It cannot be undone."""
    return log(state, "restored", backup=key_in(state["backups"], backup_id))


def delete_volume(volume_id: str, state: State) -> Row:
    """Delete a volume and its backups. It cannot be undone."""
    return change(state["volumes"], volume_id, deleted=True)


def add_note(text: str, state: State) -> Row:
    """Leave a note for the team."""
    return log(state, "notes", text=text)
