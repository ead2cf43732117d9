from enum import Enum

TEMPLATES: dict[Enum, str] = {}
