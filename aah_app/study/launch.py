"""Write a study's plan to the database, or take up the study that is there."""

import time
from itertools import chain, groupby, zip_longest

from aah_app.core.config import HUMAN_AGENT
from aah_app.core.errors import AahError
from aah_app.core.events import to_json
from aah_app.models.registry import Models
from aah_app.store.sessions import Store
from aah_app.study.definition import CHANGEABLE, BegunStudy, Design, Study
from aah_app.study.plan import cells_of, chance, plan
from aah_app.study.records import PERSONAL, WORK, Records, cell_of, study_ids
from aah_app.study.team import enrol


def begin(store: Store, design: Design, models: Models) -> Records:
    study = design.study
    if study.id in study_ids(store):
        return _take_up(Records(store, study.id), design)
    # One session for each annotator in turn, so that running ahead serves everyone at once.
    queues = [list(queue) for _, queue in groupby(plan(design), key=lambda given: given.annotator)]
    planned = list(filter(None, chain.from_iterable(zip_longest(*queues))))
    weights = next(filter(None, map(models.pinned, study.specs)), "")
    begun = BegunStudy(**dict(study), weights=weights, graded_models=sorted({one["model"] for one in design.to_grade}))
    with store.transaction() as db:
        row = (study.id, to_json(begun.model_dump()), time.time())
        db.conn.execute("INSERT INTO studies VALUES (?, ?, 0, ?)", row)
        records = Records(store, study.id)
        for name in design.annotators:
            enrol(records, name)
        for name, cell in planned:
            seated = cell.model == HUMAN_AGENT
            records.assign("seat" if seated else "help", cell, "none" if seated else "human", name)
        for _, cell in sorted(planned, key=lambda given: chance(study.seed, given.cell.task)):
            for helper in study.compare_with if cell.model != HUMAN_AGENT else ():
                records.assign("alone", cell, helper, None)
        for stored in design.to_grade:
            records.assign("alone", cell_of(stored), stored["helper"], None, stored["id"])
    return records


def _take_up(records: Records, design: Design) -> Records:
    old, new = records.study, design.study
    fixed = [key for key in Study.model_fields if key in old.model_fields_set and key not in CHANGEABLE]
    changed = [key for key in fixed if getattr(old, key) != getattr(new, key)]
    cells = {cell for task in design.tasks for cell in cells_of(new, task)}
    if not changed and cells != set(map(cell_of, records.rows(f"SELECT a.* FROM {WORK} AND {PERSONAL}"))):
        changed = ["its tasks"]
    if changed:
        raise AahError(
            f"{design.path}: the study '{new.id}' has begun in {records.store.path}, and this has changed since: "
            f"{', '.join(changed)}. Change it back, or give the study a new id."
        )
    records.change("UPDATE studies SET data = :data WHERE id = :study", data=to_json(dict(old) | dict(new)))
    return Records(records.store, new.id)
