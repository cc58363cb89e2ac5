"""What each subroutine of wavefold_arrays takes and checks, and how it calls C."""

from typing import NamedTuple


class Call(NamedTuple):
    name: str
    arguments: str  # ! marks an array that is written, and ? an argument that is optional
    statements: str  # in Fortran; `x_` is the array `x` as C takes it, and a new variable is a size
    in_c: str  # the arguments after the queue
    taker: str = "take"  # or "inspect", where items are only bytes


ANY = "config? name? prepare_only?"
MOVING = f"item_type? device_n? {ANY}"
MAPPING = f"map? store? width? allow_fma? {MOVING}"
COMBINING = f"init? {MAPPING}"
FROM_ONE = "job%options%index_base = 1"
LAMBDA = "job%lambdas(own_slot)%in_c"
ITEMS = """call take_items(job, op, in_, out_)
           rows = rows_of(job, in_, job%width)"""
SEGMENTS = "call take_segments(job, shape({}, c_size_t), offsets_, dim, {})"
FIRST_DIM = "call expect_first_dim(job)"
PAIRS = f"""{FROM_ONE}
            call expect_type(job, keys_out_, keys_in_)
            call expect_type(job, values_out_, values_in_)
            call expect_room(job, keys_out_, keys_in_%count)
            call expect_items(job, values_in_, keys_in_%count)
            call expect_room(job, values_out_, keys_in_%count)
            call expect_with(job, values_in_, values_out_, "values_out")
"""
PAIRS_IN_C = """keys_in_%type, merge(values_out_%type, WF_I32, values_out_%is_given), order_,
                keys_in_%address, keys_out_%address, values_in_%address, values_out_%address,
                keys_in_%count"""
SELECTED = f"""{FROM_ONE}
               call expect_type(job, out_, in_)
               if (.not. in_%is_given) in_%type = merge(out_%type, WF_I64, out_%is_given)"""
KEPT = "job%options%capacity = out_%count"  # an empty `out` has no address, so the call only counts
FLAGS = """call expect_flags(job, flags_)
           rows = merge(in_%count, flags_%count, in_%is_given)
           call expect_items(job, flags_, rows)"""
PLAIN_IN_C = "in_%type, op, in_%address, out_%address, rows"

CALLS = [
    Call(
        "copy",
        "queue to! from",
        """call expect_type(job, to_, from_)
           call expect_items(job, to_, from_%count)""",
        "to_%address, from_%address, from_%count * from_%item_bytes",
        "inspect",
    ),
    *(
        Call(
            name,
            f"queue op in out!? {options}",
            f"{ITEMS}\ncall expect_room(job, out_, {outputs})",
            f"{PLAIN_IN_C}, job%options",
        )
        for name, options, outputs in [
            ("inclusive_scan", f"total!? {COMBINING}", "in_%count"),
            ("exclusive_scan", f"total!? {COMBINING}", "in_%count"),
            ("reduce", COMBINING, "job%width"),
            ("adjacent_difference", MAPPING, "in_%count"),
            ("adjacent_difference_right", MAPPING, "in_%count"),
        ]
    ),
    *(
        Call(
            f"segmented_{name}",
            f"queue op in out!? offsets? dim? {COMBINING}",
            f"{SEGMENTS.format('in', '.true.')}\n{ITEMS}\ncall expect_room(job, out_, {outputs})",
            f"{PLAIN_IN_C}, job%segments, job%options",
        )
        for name, outputs in [
            ("inclusive_scan", "in_%count"),
            ("exclusive_scan", "in_%count"),
            ("reduce", "job%segments%count * job%width"),
        ]
    ),
    *(
        Call(
            f"{side}_scan_by_key",
            f"queue op keys in out!? {COMBINING}",
            f"""{ITEMS}
                call expect_items(job, keys_, rows)
                call expect_room(job, out_, in_%count)""",
            "keys_%type, in_%type, op, keys_%address, in_%address, out_%address, rows, job%options",
        )
        for side in ("inclusive", "exclusive")
    ),
    Call(
        "reduce_by_key",
        f"queue op keys in keys_out!? out!? count {COMBINING}",
        f"""{ITEMS}
            call expect_items(job, keys_, rows)
            call expect_type(job, keys_out_, keys_)
            capacity = take_capacity(job, rows, [keys_out_%count, out_%count / job%width])
            call expect_room(job, keys_out_, capacity)
            call expect_room(job, out_, capacity * job%width)""",
        """keys_%type, in_%type, op, keys_%address, in_%address, keys_out_%address, out_%address, rows,
           c_loc(count), job%options""",
    ),
    Call(
        "runs",
        f"queue keys keys_out!? offsets!? lengths!? count {MOVING}",
        f"""{FROM_ONE}
            call expect_type(job, keys_out_, keys_)
            call expect_type(job, lengths_, offsets_)
            capacity = take_capacity(job, keys_%count, [keys_out_%count, offsets_%count - 1, lengths_%count])
            call expect_room(job, keys_out_, capacity)
            call expect_room(job, offsets_, capacity + 1)
            call expect_room(job, lengths_, capacity)
            if (.not. offsets_%is_given) offsets_%type = merge(lengths_%type, WF_I64, lengths_%is_given)""",
        """keys_%type, offsets_%type, keys_%address, keys_out_%address, offsets_%address, lengths_%address,
           keys_%count, c_loc(count), job%options""",
    ),
    Call(
        "select",
        f"queue in? flags out!? count store? allow_fma? {MOVING}",
        f"{FLAGS}\n{SELECTED}\n{KEPT}",
        "in_%type, in_%address, flags_%address, out_%address, rows, c_loc(count), job%options",
    ),
    Call(
        "select_if",
        f"queue in? keep out!? count n? store? allow_fma? {MOVING}",
        f"""rows = in_%count
            if (present(n)) rows = max(whole_number(job, "n", n), 0_c_int64_t)
            call expect_one_of(job, "in", present(in), "n", present(n))
            {SELECTED}
            {KEPT}""",
        f"in_%type, in_%address, {LAMBDA}, out_%address, rows, c_loc(count), job%options",
    ),
    Call(
        "partition",
        f"queue in? flags out! rest! count {MOVING}",
        f"""{FLAGS}
            {SELECTED}
            call expect_type(job, rest_, out_)
            capacity = take_capacity(job, rows, [out_%count, rest_%count])
            call expect_room(job, out_, capacity)
            call expect_room(job, rest_, capacity)""",
        "in_%type, in_%address, flags_%address, out_%address, rest_%address, rows, c_loc(count), job%options",
    ),
    Call(
        "unique",
        f"queue in out!? count store? allow_fma? {MOVING}",
        f"rows = in_%count\ncall expect_type(job, out_, in_)\n{KEPT}",
        "in_%type, in_%address, out_%address, rows, c_loc(count), job%options",
    ),
    *(
        Call(
            f"{side}_bound",
            f"queue sorted needles? out! map? allow_fma? {MOVING}",
            f"""{FROM_ONE}
                call expect_type(job, needles_, sorted_)
                rows = merge(needles_%count, out_%count, needles_%is_given)
                call expect_room(job, out_, rows)""",
            """sorted_%type, out_%type, sorted_%address, sorted_%count, needles_%address, out_%address, rows,
               job%options""",
        )
        for side in ("lower", "upper")
    ),
    Call(
        "arg_reduce",
        f"queue op in out!? indices!? offsets? dim? {MAPPING}",
        f"""{FROM_ONE}
            {SEGMENTS.format("in", ".false.")}
            job%options%out_type = out_%type
            job%options%width = job%width
            rows = rows_of(job, in_, job%width)
            call expect_long(job, indices_)
            call expect_room(job, out_, job%segments%count * job%width)
            call expect_room(job, indices_, job%segments%count * job%width)""",
        "in_%type, op, in_%address, out_%address, indices_%address, rows, job%given_segments, job%options",
    ),
    Call(
        "gather",
        f"queue indices in out! width? device_n? {ANY}",
        f"""{FROM_ONE}
            rows = rows_of(job, in_, job%width)
            call expect_type(job, out_, in_)
            call expect_room(job, out_, indices_%count * job%width)""",
        """indices_%type, indices_%address, indices_%count,
           [wf_column(in_%address, out_%address, in_%item_bytes * job%width)], 1_c_size_t, rows,
           job%options""",
        "inspect",
    ),
    Call(
        "fill",
        f"queue value out! {MOVING}",
        """call expect_items(job, value_, 1_c_size_t)
           call expect_type(job, value_, out_)""",
        "out_%type, value_%address, out_%address, out_%count, job%options",
    ),
    Call(
        "sequence",
        f"queue out! first? step? device_n? {ANY}",
        """start = 1
           stride = 1
           if (present(first)) start = whole_number(job, "first", first)
           if (present(step)) stride = whole_number(job, "step", step)""",
        "out_%type, start, stride, out_%address, out_%count, job%options",
    ),
    Call(
        "scatter_reduce",
        f"queue op indices in? out! accumulate? {COMBINING.replace('store? ', '')}",
        f"""{FROM_ONE}
            call expect_items(job, in_, indices_%count * job%width)
            if (.not. in_%is_given) in_%type = out_%type
            call take_items(job, op, in_, out_)
            bins = rows_of(job, out_, job%width)""",
        """in_%type, op, indices_%type, indices_%address, in_%address, indices_%count, out_%address, bins,
           job%options""",
    ),
    Call(
        "parallel_scatter",
        f"queue range body op out! accumulate? init? allow_fma? device_n? {ANY}",
        FROM_ONE,
        f"range, {LAMBDA}, out_%type, op, out_%address, out_%count, job%options",
    ),
    Call(
        "histogram",
        f"queue in weights? out! low? high? edges? accumulate? init? map? allow_fma? {MOVING}",
        """call expect_items(job, weights_, in_%count)
           call expect_type(job, weights_, out_)
           call take_bins(job, out_%count, low, high, edges_)""",
        """in_%type, out_%type, in_%address, weights_%address, in_%count, job%bins, out_%address,
           job%options""",
    ),
    *(
        Call(
            name,
            arguments,
            """call expect_type(job, out_, in_)
               call expect_room(job, out_, in_%count)""",
            f"in_%type, {how}, in_%address, out_%address, in_%count, job%options",
        )
        for name, arguments, how in [
            ("sort", f"queue in out! order? device_n? {ANY}", "order_"),
            ("sort_by", f"queue less in out! allow_fma? {MOVING}", LAMBDA),
        ]
    ),
    Call(
        "sort_pairs",
        f"queue keys_in keys_out!? values_in? values_out! order? {MOVING}",
        PAIRS,
        f"{PAIRS_IN_C}, job%options",
    ),
    Call(
        "segmented_sort",
        f"queue keys_in keys_out!? values_in? values_out!? offsets? dim? order? {MOVING}",
        f"{SEGMENTS.format('keys_in', '.true.')}\n{FIRST_DIM}\n{PAIRS}",
        f"{PAIRS_IN_C}, job%segments, job%options",
    ),
    Call(
        "top_k",
        f"queue in out!? indices!? offsets? dim? order? device_n? {ANY}",
        f"""{FROM_ONE}
            {SEGMENTS.format("in", ".false.")}
            {FIRST_DIM}
            k = rows_of(job, merge(out_, indices_, out_%is_given), job%segments%count)
            call expect_type(job, out_, in_)
            call expect_long(job, indices_)
            call expect_items(job, indices_, k * job%segments%count)""",
        """in_%type, order_, in_%address, out_%address, indices_%address, in_%count, k,
           job%given_segments, job%options""",
    ),
    Call(
        "merge",
        f"queue a_keys a_values? b_keys b_values? keys_out!? values_out!? order? item_type? {ANY}",
        f"""{FROM_ONE}
            call expect_type(job, b_keys_, a_keys_)
            call expect_type(job, keys_out_, a_keys_)
            call expect_type(job, a_values_, values_out_)
            call expect_type(job, b_values_, values_out_)
            call expect_with(job, a_values_, values_out_, "values_out")
            call expect_with(job, a_values_, b_values_, "b_values")
            call expect_with(job, b_values_, a_values_, "a_values")
            call expect_items(job, a_values_, a_keys_%count)
            call expect_items(job, b_values_, b_keys_%count)
            call expect_room(job, keys_out_, a_keys_%count + b_keys_%count)
            call expect_room(job, values_out_, a_keys_%count + b_keys_%count)""",
        """a_keys_%type, merge(values_out_%type, WF_I32, values_out_%is_given), order_, a_keys_%address,
           a_values_%address, a_keys_%count, b_keys_%address, b_values_%address, b_keys_%count,
           keys_out_%address, values_out_%address, job%options""",
    ),
    Call(
        "parallel_for",
        f"queue range body allow_fma? device_n? {ANY}",
        "",
        f"range, {LAMBDA}, job%options",
    ),
    Call(
        "generate",
        f"queue engines distribution out! {ANY}",
        "each = rows_of(job, out_, engine_count(engines))",
        "engines, distribution, out_%type, out_%address, each, job%options",
    ),
]
