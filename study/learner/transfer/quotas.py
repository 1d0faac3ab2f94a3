"""An import may not give a learner more than the app itself would let them have."""

from collections import Counter

from study.course.own_cards import MOST_OWN_CARDS
from study.learner.database import Records
from study.learner.lab import MOST_FILES, MOST_MODELS, MOST_STORED_BYTES
from study.learner.own_cards import load_own_sections
from study.learner.tables.lab import lab_files, lab_models
from study.learner.tables.own_cards import own_cards
from study.learner.transfer.rows import Progress, by_key, load_rows
from study.learner.transfer.writing import load_file_sizes
from study.notation.reason import Unreadable

MOST_MERGED_MODELS = 10 * MOST_MODELS  # of one file; each machine may bring a full set


def check_room(records: Records, theirs: Progress) -> None:
    cards = {card["card_id"] for card in theirs[own_cards] if not card["deleted"]}
    if len(cards | load_own_sections(records).keys()) > MOST_OWN_CARDS:
        raise Unreadable("import_too_many_cards", limit=MOST_OWN_CARDS)
    sizes = {file["id"]: len(file["content"]) for file in theirs[lab_files]}
    sizes |= {file.id: file.size for file in load_file_sizes(records)}
    if len(sizes) > MOST_FILES or sum(sizes.values()) > MOST_STORED_BYTES:
        megabytes = MOST_STORED_BYTES // 10**6
        raise Unreadable("import_too_many_files", files=MOST_FILES, megabytes=megabytes)
    both = [*load_rows(records, lab_models), *theirs[lab_models]]
    models = Counter(file_id for file_id, _ in by_key(lab_models, both))
    if max(models.values(), default=0) > MOST_MERGED_MODELS:
        raise Unreadable("import_too_many_models", limit=MOST_MERGED_MODELS)
