"""Reads the instructor's optional grader.toml, and applies its settings to an answer key."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.errors import UserError, build_unknown_name_error, find_closest_match
from grader.escaping import escape_control_characters
from grader.models.answer_key import DEFAULT_LIMITS, AnswerKey, Exercise, Limits
from grader.models.names import get_top_level_name

SETTINGS_FORMAT = 1
SETTINGS_FILE_NAME = "grader.toml"
PANDAS_SETTING_FIX = 'which the settings do not allow. Add to grader.toml: imports = ["pandas"]'
MAX_POINTS = 10_000
PART_NAME_RULE = (
    "choose a name that no function or column has. Start it with a letter, and use up to 40 "
    "letters, digits, spaces, _ or -."
)

_MAX_TITLE_LENGTH = 200
_FORBIDDEN_IMPORTS = {"grader", "solutions", "checks"}
# A question's name, or one under [by_hand], becomes a column of the grade tables, beside these.
_RESERVED_COLUMNS = "id name score max_score comment gradebook_id late notes submitted".split()
_COLUMN_NAME_PATTERN = re.compile(r"[^\W\d][\w -]{0,39}")
_EXERCISE_ALIAS_PATTERN = re.compile(
    r"(?:(?:ex|exercise)[ _-]?)?(?P<number>\d{1,3})(?:_(?P<topic>\w+))?(?:\.py|\.md)?"
)

_POINTS_RANGE = Meta(ge=0, le=MAX_POINTS)
_NEAR_SHARE_RANGE = Meta(ge=0, le=0.99)
_CPU_SECONDS_RANGE = Meta(ge=0.5, le=600)
_MEMORY_MB_RANGE = Meta(ge=100, le=64_000)
_RANGE_BY_LIMIT = {"cpu_seconds": _CPU_SECONDS_RANGE, "memory_mb": _MEMORY_MB_RANGE}

_Points = Annotated[int, _POINTS_RANGE] | Annotated[float, _POINTS_RANGE]


class _LimitsTable(Struct):
    """The schema of [limits]. None keeps the key's limit."""

    cpu_seconds: Annotated[float, _CPU_SECONDS_RANGE] | None = None
    memory_mb: Annotated[float, _MEMORY_MB_RANGE] | None = None


class _SettingsFile(Struct):
    """The schema of grader.toml, as docs/instructors.md describes it. None keeps a key's value."""

    format: Any = SETTINGS_FORMAT  # Validated first, because it determines the schema.
    title: str | None = None
    exercises: Any = "all"  # Validated with the key, from which the error takes its example.
    imports: str | list[str] = []
    near_share: Annotated[float, _NEAR_SHARE_RANGE] | None = None
    points: dict[str, _Points] = {}
    by_hand: dict[str, _Points] = {}
    limits: _LimitsTable = msgspec.field(default_factory=_LimitsTable)


_TABLE_NAMES = ("points", "by_hand", "limits")
_TITLE_ERROR = f'title: write up to {_MAX_TITLE_LENGTH} characters in quotes, such as "Lab 3".'
_IMPORTS_ERROR = 'imports: list the names that follow `import`, such as ["tqdm", "sklearn"].'


class Settings:
    """The settings at `path`, or the defaults if there is no such file.

    An invalid setting raises a UserError that names the file, the setting and the fix.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.values = _read_toml(path)  # As written, without defaults.
        with _prefix_errors(path):
            self._file = _convert_settings(self.values)
            self.imports = _normalize_imports(self._file.imports)

    def apply_to_key(self, key: AnswerKey) -> AnswerKey:
        """Return a copy of `key` with the selected exercises, the points, and the other rules."""
        with _prefix_errors(self.path):
            key = _select_exercises(key, self._file.exercises)
            key = _assign_points(key, self._file.points, self._file.by_hand)
            if key.uses_pandas and "pandas" not in (self.imports or key.limits.imports):
                raise UserError(f"the course uses pandas, {PANDAS_SETTING_FIX}")
            _validate_manual_names(key, self._file.by_hand)
            title = _normalize_title(key.title if self._file.title is None else self._file.title)
        near_share = self._file.near_share
        return replace(
            key,
            title=title,
            near_miss_share=key.near_miss_share if near_share is None else near_share,
            manual_points={each.name: each.points for each in key.questions} | self._file.by_hand,
            limits=self.apply_to_limits(key.limits),
        )

    def apply_to_limits(self, limits: Limits = DEFAULT_LIMITS) -> Limits:
        """Return `limits` with those that the file sets in their place."""
        return Limits(
            cpu_seconds=self._file.limits.cpu_seconds or limits.cpu_seconds,
            memory_mb=int(self._file.limits.memory_mb or limits.memory_mb),
            imports=self.imports or limits.imports,
        )


def find_exercise(exercises: list[Exercise], name: str) -> Exercise:
    """Return the exercise that `name` identifies, or raise UserError.

    For ex10_words, `name` may be the name of one of its functions. In any letter case, it may also
    be "ex10_words", "ex10", "exercise 10", "10", or the path of its stub or its lesson.
    """
    for exercise in exercises:
        class_names = map(get_top_level_name, exercise.function_names)
        if name in (exercise.name, *exercise.function_names, *class_names):
            return exercise
    file_name = name.lower().replace("\\", "/").rpartition("/")[2]
    if match := _EXERCISE_ALIAS_PATTERN.fullmatch(file_name):
        for exercise in exercises:
            prefix, _, topic = exercise.name.lower().partition("_")
            has_number = int(match["number"]) == int(prefix.removeprefix("ex"))
            if has_number and match["topic"] in (None, topic):
                return exercise
    raise build_unknown_name_error("exercise", name, [exercise.name for exercise in exercises])


def is_valid_part_name(name: str) -> bool:
    """Return whether `name` can head a manually marked part's column in the grade tables."""
    return bool(_COLUMN_NAME_PATTERN.fullmatch(name)) and name.lower() not in _RESERVED_COLUMNS


@contextmanager
def _prefix_errors(path: Path) -> Iterator[None]:
    """Prefix the message of any UserError with `path`."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _join_method_names(values: dict[str, Any]) -> dict[str, Any]:
    """Return `values` with the key "Class.method" under [points], which TOML reads as a table."""
    if not isinstance(values.get("points"), dict):
        return values
    points = {}
    for name, value in values["points"].items():
        if isinstance(value, dict) and value:
            points.update({f"{name}.{method_name}": each for method_name, each in value.items()})
        else:
            points[name] = value
    return values | {"points": points}


def _read_toml(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        return _join_method_names(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Strings must be in quotes.") from error
    except UnicodeDecodeError as error:
        raise UserError(
            f"{path} is not encoded in UTF-8, which TOML requires. Save it as UTF-8."
        ) from error


def _convert_settings(values: dict[str, Any]) -> _SettingsFile:
    """Return the parsed TOML `values` as a _SettingsFile, or raise UserError."""
    for name in values:
        _require_known_name(name, _SettingsFile.__struct_fields__, kind="setting", setting=name)
    if values.get("format", SETTINGS_FORMAT) != SETTINGS_FORMAT:
        raise UserError(
            f"format: this version of the kit reads format {SETTINGS_FORMAT}. Upgrade the kit."
        )
    # Each value is first converted alone, because msgspec's errors do not name a dict's key.
    for name, value in values.items():
        if name in _TABLE_NAMES:
            _validate_table(name, value)
        elif not _is_valid({name: value}):
            raise UserError(_describe_invalid_setting(name, value))
    return msgspec.convert(values, _SettingsFile)


def _validate_table(table_name: str, table: object) -> None:
    if not isinstance(table, dict):
        raise UserError(
            f"{table_name}: write [{table_name}] on a line, and then one `name = number` per line."
        )
    for name, value in table.items():
        setting = f"{table_name}.{name}"
        if name in _SettingsFile.__struct_fields__ and name not in _TABLE_NAMES:
            raise UserError(f"{setting}: move that line to the top, above [{table_name}].")
        if table_name == "limits" and name not in _RANGE_BY_LIMIT:
            error = build_unknown_name_error("limit", name, _RANGE_BY_LIMIT)
            raise UserError(f"{setting}: {error}")
        if not _is_valid({table_name: {name: value}}):
            valid_range = _RANGE_BY_LIMIT[name] if table_name == "limits" else _POINTS_RANGE
            raise UserError(_describe_invalid_number(setting, value, valid_range))


def _is_valid(values: dict[str, Any]) -> bool:
    try:
        msgspec.convert(values, _SettingsFile)
    except msgspec.ValidationError:
        return False
    return True


def _describe_invalid_setting(name: str, value: object) -> str:
    if name == "near_share":
        return _describe_invalid_number(name, value, _NEAR_SHARE_RANGE)
    return {"title": _TITLE_ERROR, "imports": _IMPORTS_ERROR}[name]


def _describe_invalid_number(setting: str, value: object, valid_range: Meta) -> str:
    return (
        f"{setting}: write a number from {valid_range.ge} to {valid_range.le}, without quotes, "
        f"not {value!r}."
    )


def _require_known_name(name: str, choices: Collection[str], *, kind: str, setting: str) -> None:
    """Raise UserError about `setting` unless `name` is in `choices`, each of which is a `kind`."""
    if name in choices:
        return
    message = f"{setting}: {build_unknown_name_error(kind, name, choices)}"
    if not find_closest_match(name, choices):
        message += " Manually graded points go under [by_hand]."
    raise UserError(message)


def _normalize_title(title: str) -> str:
    if not 0 < len(title.strip()) <= _MAX_TITLE_LENGTH:
        raise UserError(_TITLE_ERROR)
    return escape_control_characters(title.strip())


def _normalize_imports(value: str | list[str]) -> tuple[str, ...]:
    """Return the `imports` setting, one module name or a list, sorted and without duplicates."""
    names = {value} if isinstance(value, str) else set(value)
    if not all(name.isidentifier() for name in names):
        raise UserError(_IMPORTS_ERROR)
    if forbidden_names := names & _FORBIDDEN_IMPORTS:
        raise UserError(f"imports: {forbidden_names.pop()} would expose the solutions. Remove it.")
    return tuple(sorted(names))


def _select_exercises(key: AnswerKey, value: object) -> AnswerKey:
    """Return a copy of `key` that grades only the exercises in the `exercises` setting, `value`.

    The functions of earlier exercises that are not selected become prerequisites. A final check is
    kept if all the functions that it calls are graded.
    """
    selectors = [value] if isinstance(value, str) else value
    if not isinstance(selectors, list) or not selectors:
        example = key.exercises[0].name.partition("_")[0]
        raise UserError(f'exercises: write "core", "all", or a list such as ["{example}"].')
    exercise_names = {
        exercise.name
        for selector in selectors
        for exercise in _resolve_selector(key.exercises, str(selector))
    }
    functions = [function for function in key.functions if function.exercise in exercise_names]
    function_names = {function.name for function in functions}
    last_exercise_name = max(exercise_names, default="")
    prerequisites = [
        function
        for function in key.functions
        if function.name not in function_names and function.exercise < last_exercise_name
    ]
    final_checks = [
        check
        for check in key.final_checks
        if check.script and function_names.issuperset(check.script.required_functions)
    ]
    return replace(
        key,
        functions=functions,
        final_checks=final_checks,
        prerequisites=key.prerequisites + prerequisites,
        questions=[question for question in key.questions if question.exercise in exercise_names],
    )


def _resolve_selector(exercises: list[Exercise], selector: str) -> list[Exercise]:
    """Return the exercises for "all", "core" or a name. Case matters only for an exact match."""
    if selector.lower() == "all":
        return exercises
    if selector.lower() == "core":
        return [exercise for exercise in exercises if exercise.is_core]
    is_exact = any(selector in (exercise.name, *exercise.function_names) for exercise in exercises)
    try:
        return [find_exercise(exercises, selector if is_exact else selector.lower())]
    except UserError as error:
        raise UserError(f'exercises: {error} Or write "core" or "all".') from error


def _assign_points(
    key: AnswerKey, points_by_name: dict[str, _Points], manual_points: dict[str, _Points]
) -> AnswerKey:
    """Return `key` with the points of [points], and those that [by_hand] gives to a question."""
    graded_names = [function.name for function in key.functions]
    graded_names += [question.name for question in key.questions]
    kind = "graded function or question" if key.questions else "graded function"
    for name in points_by_name:
        _require_known_name(name, graded_names, kind=kind, setting=f"points.{name}")
    functions = [
        replace(function, points=points_by_name.get(function.name, function.points))
        for function in key.functions
    ]
    questions = []
    for question in key.questions:
        name = question.name
        points = points_by_name.get(name, manual_points.get(name, question.points))
        if points != manual_points.get(name, points):
            raise UserError(f"by_hand.{name}: [points] gives it {points}. Remove one of the two.")
        questions.append(replace(question, points=points))
    if not any(function.points for function in functions) and not any(
        question.points for question in questions
    ):
        raise UserError("points: every function is worth 0. Give points to at least one function.")
    return replace(key, functions=functions, questions=questions)


def _validate_manual_names(key: AnswerKey, names: Collection[str]) -> None:
    """Require that each of the `names` under [by_hand] is a question, or can be a new column."""
    question_names = [question.name for question in key.questions]
    used_names = set(map(str.lower, key.function_names + question_names))
    for name in names:
        if name in question_names:
            continue
        if name.lower() in used_names or not is_valid_part_name(name):
            raise UserError(f"by_hand.{name}: {PART_NAME_RULE}")
        used_names.add(name.lower())
