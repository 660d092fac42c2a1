from grader.authoring import function, st

NAMES = ["Ada", "Ben", "Cleo", "Dan", "Eva", "Finn", "Gus"]


def draw_integers(draw, low, high, min_size=2, max_size=8, unique=False):
    """Return a list of `min_size` to `max_size` integers from `low` to `high` inclusive."""
    elements = st.integers(low, high)
    return draw(st.lists(elements, min_size=min_size, max_size=max_size, unique=unique))


find_second_largest = function("find_second_largest", points=3)


@find_second_largest.check(weight=2)
def generate_distinct_numbers(draw):
    """returns the second largest of distinct numbers"""
    return (draw_integers(draw, -9, 20, unique=True),)


find_second_largest.holds(
    "handles duplicates, zero and negative numbers",
    ([4, 9, 2, 9, 7],),
    ([8, 8, 8, 3],),
    ([1, 5, 5, 6],),
    ([-4, -1, -7],),
    ([0, 3, -2],),
)
find_second_largest.holds(
    "returns None for fewer than two distinct values", ([],), ([5],), ([2, 2, 2],)
)
find_second_largest.keeps_arguments(generate_distinct_numbers)


compute_running_totals = function("compute_running_totals", points=2)


@compute_running_totals.check(weight=2)
def generate_summands(draw):
    """returns the sum of each prefix"""
    return (draw_integers(draw, -9, 20),)


compute_running_totals.holds(
    "handles empty input, one element, duplicates and zeros",
    ([],),
    ([7],),
    ([2, 2, 2],),
    ([0, 4, -4, 0, 1],),
)
compute_running_totals.keeps_arguments(generate_summands)


merge_sorted_lists = function("merge_sorted_lists", points=4)


@merge_sorted_lists.check(weight=2)
def generate_sorted_lists(draw):
    """merges two lists in ascending order"""
    return sorted(draw_integers(draw, -5, 20, 1, 6)), sorted(draw_integers(draw, -5, 20, 1, 6))


merge_sorted_lists.holds("handles empty lists", ([], []), ([], [1, 2]), ([3, 4], []))
merge_sorted_lists.holds(
    "handles duplicates and disjoint ranges",
    ([1, 4, 6], [2, 4]),
    ([2, 2], [2, 2, 2]),
    ([1, 2], [5, 6, 7]),
    ([5, 6, 7], [1, 2]),
    ([1, 3], [3, 5]),
)
merge_sorted_lists.keeps_arguments(generate_sorted_lists)


rotate_tuple = function("rotate_tuple", points=3)


@rotate_tuple.check(weight=2)
def generate_rotation(draw):
    """rotates right by fewer steps than the length"""
    items = tuple(draw_integers(draw, 0, 9, 3, 7))
    return items, draw(st.integers(1, len(items) - 1))


rotate_tuple.holds(
    "handles zero steps and steps of at least the length",
    ((1, 2, 3), 0),
    ((1, 2, 3), 3),
    ((1, 2, 3), 4),
    ((1, 2, 3, 4), 11),
    ((1, 2, 3), 20),
)
rotate_tuple.holds("handles empty and one-element tuples", ((), 0), ((), 2), ((7,), 3))


remove_duplicates = function("remove_duplicates", points=2)


@remove_duplicates.check(weight=2)
def generate_repeated_items(draw):
    """keeps first occurrences in their original order"""
    return (draw_integers(draw, 0, 5, 3, 9),)


remove_duplicates.holds(
    "handles empty, all-equal and all-distinct lists",
    ([],),
    ([4],),
    ([6, 6, 6, 6],),
    ([3, 1, 2],),
    ([2, 0, 1, 0, 2],),
)
remove_duplicates.keeps_arguments(generate_repeated_items)


find_insertion_index = function("find_insertion_index", points=3)


@find_insertion_index.check(weight=2)
def generate_insertion(draw):
    """returns the insertion index in a list or tuple"""
    values = sorted(draw_integers(draw, -5, 15))
    return (tuple(values) if draw(st.booleans()) else values), draw(st.integers(-6, 16))


find_insertion_index.holds(
    "returns the lowest index when target is already present",
    ((1, 5, 5, 8), 5),
    ([2, 4, 6], 2),
    ([2, 4, 6], 6),
    ((3, 3, 3), 3),
)
find_insertion_index.holds(
    "handles empty input and targets outside the range",
    ([], 4),
    ((), 4),
    ([2, 4, 6], 1),
    ((2, 4, 6), 9),
    ([5], 7),
)
find_insertion_index.keeps_arguments(generate_insertion)


has_booking_conflict = function("has_booking_conflict", points=4)


@has_booking_conflict.check(weight=2)
def generate_bookings(draw):
    """detects overlapping bookings of the same room"""
    bookings = []
    for _ in range(draw(st.integers(2, 5))):
        start = draw(st.integers(8, 16))
        bookings.append((draw(st.sampled_from("AB")), start, start + draw(st.integers(1, 4))))
    return (tuple(bookings),)


has_booking_conflict.holds(
    "returns False for fewer than two bookings, adjacent intervals and different rooms",
    ((),),
    ((("A", 9, 10),),),
    ((("A", 9, 10), ("A", 10, 11)),),
    ((("A", 10, 11), ("A", 9, 10)),),
    ((("A", 9, 11), ("B", 9, 11)),),
)
has_booking_conflict.holds(
    "returns True for identical, nested and non-consecutive overlapping bookings",
    ((("A", 9, 10), ("A", 9, 10)),),
    ((("A", 9, 14), ("A", 10, 11)),),
    ((("A", 10, 11), ("A", 9, 14)),),
    ((("A", 9, 12), ("B", 10, 11), ("A", 11, 13)),),
    ((("B", 8, 9), ("A", 12, 14), ("A", 11, 13)),),
)


select_top_scorers = function("select_top_scorers", points=5)


@select_top_scorers.check(weight=2)
def generate_score_records(draw):
    """returns count names in descending order of score"""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=3, max_size=6, unique=True))
    records = [(name, draw(st.integers(0, 10))) for name in names]
    return records, draw(st.integers(1, len(records)))


select_top_scorers.holds(
    "orders equal scores alphabetically",
    ([("Eva", 7), ("Dan", 9), ("Ben", 7)], 2),
    ([("Cleo", 5), ("Ada", 5), ("Ben", 5)], 3),
    ([("Ben", 0), ("Gus", 3), ("Ada", 0)], 3),
)
select_top_scorers.holds(
    "handles empty records, a count of 0 and a count above the length",
    ([], 2),
    ([("Ada", 4), ("Ben", 6)], 0),
    ([("Ada", 4), ("Ben", 6)], 5),
    ([("Ada", 0)], 1),
)
select_top_scorers.keeps_arguments(generate_score_records)


measure_longest_run = function("measure_longest_run", points=3)


@measure_longest_run.check(weight=2)
def generate_runs(draw):
    """returns the length of the longest run"""
    return (draw_integers(draw, 0, 2, 3, 10),)


measure_longest_run.holds(
    "handles empty, one-element and all-distinct lists", ([],), ([4],), ([1, 2, 3],)
)
measure_longest_run.holds(
    "handles runs at either end, tied runs and recurring values",
    ([5, 5, 5, 1],),
    ([1, 5, 5, 5],),
    ([0, 0, 0, 0],),
    ([1, 1, 2, 2],),
    ([3, 3, 1, 3, 3],),
)
