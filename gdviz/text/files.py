"""Why a file could not be opened or written."""

from enum import Enum

from gdviz.experiment.atomic import CannotWrite
from gdviz.experiment.documents import BadFile
from gdviz.text.language import N_

TEMPLATES: dict[Enum, str] = {
    CannotWrite.NO_FOLDER: N_("“{path}” cannot be written: its folder does not exist."),
    CannotWrite.IS_A_FOLDER: N_("“{path}” is a folder. Give the name of a file to write."),
    CannotWrite.NOT_ALLOWED: N_(
        "“{path}” cannot be written: it or its folder is read-only, or another program has it open. "
        "Close it there, or choose another place."
    ),
    CannotWrite.DISK_FULL: N_(
        "There is no room on the disk for “{path}”. Nothing was changed. "
        "Free some space, or choose another place."
    ),
    CannotWrite.OTHER: N_("“{path}” cannot be written: {reason}."),
    BadFile.MISSING: N_("There is no file “{name}”."),
    BadFile.IS_A_FOLDER: N_("“{name}” is a folder. Choose a file in it."),
    BadFile.UNREADABLE: N_("“{name}” cannot be read: {reason}."),
    BadFile.TOO_LARGE: N_("“{name}” does not fit in this computer's memory."),
    BadFile.EMPTY: N_("“{name}” is empty."),
    BadFile.NOT_JSON: N_(
        "“{name}” is damaged, cut short, or not a gdviz file: reading stopped at line {line}."
    ),
    BadFile.NOT_AN_EXPERIMENT: N_("“{name}” is not a gdviz experiment."),
    BadFile.NEWER: N_(
        "“{name}” was saved by a newer version, {writer}, in format {version}. This one reads up to format "
        "{newest}. Update gdviz to open it."
    ),
    BadFile.BAD_VALUE: N_("“{name}” is damaged: “{where}” is missing, unknown or not a valid value."),
}
