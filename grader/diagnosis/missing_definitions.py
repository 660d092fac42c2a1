"""Explains why a function that the learner seems to have written was not loaded."""

import difflib
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from grader.diagnosis.messages import Diagnosis, build_diagnosis
from grader.models.call_result import LoadResult
from grader.models.names import get_method_name, get_top_level_name
from grader.models.submission import SourceFile, SourceSpan

_DEFINITION = re.compile(
    r"^(?P<indent>[ \t]*)def +(?P<def_name>\w{1,60})(?P<self>\(self\b)?"
    r"|^(?P<lambda_name>\w{1,60}) *= *lambda",
    re.MULTILINE,
)
_CLASS_DEFINITION = re.compile(r"^class +(\w{1,60})", re.MULTILINE)
_MAX_DEFINITION_COUNT = 500
_MIN_NAME_SIMILARITY = 0.85  # As difflib measures it, from 0 to 1.


class _WrittenDefinition(NamedTuple):
    """A `def` or an assigned lambda in the text of a code cell."""

    name: str
    location: str  # The file's path, or in a live notebook the cell's name.
    is_indented: bool
    takes_self: bool
    name_span: SourceSpan


def diagnose_missing_functions(
    sources: list[SourceFile], function_names: list[str], load_result: LoadResult
) -> dict[str, Diagnosis]:
    """Diagnose each of `function_names` that is nested, misspelled or in a text cell.

    Functions that were loaded, or that are not written at all, are left out.
    """
    missing_names = set(function_names) - set(load_result.definitions)
    if not missing_names:
        return {}
    diagnoses = _diagnose_missing_methods(
        sources, function_names, missing_names - load_result.stubs.keys()
    )
    method_names = set(map(get_method_name, function_names))
    for definition in islice(_find_definitions(sources), _MAX_DEFINITION_COUNT):
        if definition.is_indented:
            # Beside the function's stub, a method of the same name is other work.
            is_unrelated = definition.takes_self and definition.name in load_result.stubs
            if definition.name in missing_names - method_names and not is_unrelated:
                detail = f"See {definition.location}."
                diagnoses[definition.name] = _diagnose_at(definition, "nested-definition", detail)
        elif definition.name not in function_names:
            similar_name = _find_similar_name(definition.name, function_names)
            if similar_name in missing_names and not get_method_name(similar_name):
                detail = f"{definition.location} defines {definition.name}."
                diagnoses[similar_name] = _diagnose_at(definition, "misspelt-name", detail)
    for name, location in find_text_cell_definitions(sources, missing_names).items():
        diagnoses[name] = build_diagnosis("defined-in-text-cell", f"See {location}.")
    return diagnoses


def find_text_cell_definitions(sources: list[SourceFile], names: set[str]) -> dict[str, str]:
    """Return the location of each of `names` that a Markdown or raw cell defines."""
    locations = {}
    for source in sources:
        for cell_index, text in source.non_code_cells.items():
            for match in _DEFINITION.finditer(text):
                if match["def_name"] in names:
                    line_number = text.count("\n", 0, match.start()) + 1
                    locations[match["def_name"]] = source.format_location(cell_index, line_number)
    return locations


def _diagnose_missing_methods(
    sources: list[SourceFile], function_names: list[str], missing_names: set[str]
) -> dict[str, Diagnosis]:
    """Diagnose each of `missing_names` whose class or method is misspelled, or badly indented."""
    missing_names = {name for name in missing_names if "." in name or name[0].isupper()}
    if not missing_names:
        return {}
    text = "\n".join(cell for source in sources for cell in source.cells)
    written_classes = _CLASS_DEFINITION.findall(text)[:_MAX_DEFINITION_COUNT]
    definitions = list(islice(_find_definitions(sources), _MAX_DEFINITION_COUNT))
    known_names = {part for name in function_names for part in name.split(".")}
    diagnoses = {}
    for name in missing_names:
        class_name, method_name = get_top_level_name(name), get_method_name(name)
        if class_name not in written_classes:
            unknown_classes = [each for each in written_classes if each not in known_names]
            if similar_name := _find_similar_name(class_name, unknown_classes):
                detail = f"The class is called {similar_name}."
                diagnoses[name] = build_diagnosis("misspelt-name", detail)
            continue
        for definition in definitions if method_name else ():
            if definition.name == method_name and definition.name not in function_names:
                detail = f"See {definition.location}."
                diagnoses[name] = _diagnose_at(definition, "method-outside-class", detail)
            elif definition.name not in known_names and _find_similar_name(
                definition.name, [method_name]
            ):
                detail = f"{definition.location} defines {definition.name}."
                diagnoses[name] = _diagnose_at(definition, "misspelt-name", detail)
                break
    return diagnoses


def _diagnose_at(definition: _WrittenDefinition, mistake_id: str, detail: str) -> Diagnosis:
    """Return a diagnosis that highlights the name of `definition`."""
    return build_diagnosis(mistake_id, detail)._replace(highlights=[definition.name_span])


def _find_definitions(sources: list[SourceFile]) -> Iterator[_WrittenDefinition]:
    for source_index, source in enumerate(sources):
        for cell_index, cell in enumerate(source.cells):
            location = source.cell_names.get(cell_index, source.path)
            for match in _DEFINITION.finditer(cell):
                name_group = "def_name" if match["def_name"] else "lambda_name"
                line_number = cell.count("\n", 0, match.start()) + 1
                yield _WrittenDefinition(
                    match[name_group],
                    location,
                    is_indented=bool(match["indent"]),
                    takes_self=bool(match["self"]),
                    name_span=SourceSpan(
                        source_index=source_index,
                        cell_index=cell_index,
                        first_line=line_number,
                        last_line=line_number,
                        start_column=match.start(name_group) - match.start(),
                        end_column=match.end(name_group) - match.start(),
                    ),
                )


def _find_similar_name(written_name: str, function_names: list[str]) -> str | None:
    """Return the closest of `function_names`, ignoring case and underscores, if any is close."""
    name_by_normalized = {_normalize_name(name): name for name in function_names}
    matches = difflib.get_close_matches(
        _normalize_name(written_name), name_by_normalized, n=1, cutoff=_MIN_NAME_SIMILARITY
    )
    return name_by_normalized[matches[0]] if matches else None


def _normalize_name(name: str) -> str:
    return name.lower().replace("_", "")
