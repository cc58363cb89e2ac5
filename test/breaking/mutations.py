"""The faults that can be planted in the kernels' synchronisation.

They are all planted at once, each behind a switch, so that a kernel is compiled once for all of them.
$WAVEFOLD_MUTANT names the one that is on.
"""

import re
from dataclasses import dataclass

SWITCH = """extern "C" char *getenv(const char *);
inline bool wf_is_mutant(const char *name) {
  const char *chosen = getenv("WAVEFOLD_MUTANT");
  return chosen && __builtin_strcmp(chosen, name) == 0;
}
#define WF_MUTANT(name) [] { static const bool on = wf_is_mutant(name); return on; }()
"""

# A name; a text, in whichever header has it; and what replaces it, where ON is the switch.
REWRITES = [
    (
        "a tile's number is its block's",
        "return draw_ticket(slots.counters, span.launch_tiles);",
        "return ON ? block_index() : draw_ticket(slots.counters, span.launch_tiles);",
    ),
    (
        "a pipeline draws on past its last ticket",
        "return previous < count ? draw_ticket(",
        "return ON || previous < count ? draw_ticket(",
    ),
    (
        "a group's last block is known by its number",
        "return draw_ticket(counter, group.count - lacking) ==",
        "return ON ? index == group.first + group.count - 1 : draw_ticket(counter, group.count - lacking) ==",
    ),
    (
        "the counter is not left at zero",
        "increment_wrapping(counter, count - 1)",
        "increment_wrapping(counter, count - !ON)",
    ),
    (
        "a ticket is not atomic",
        "WF_DEVICE u32 draw_ticket(u32 *counter, u32 count) {",
        "WF_DEVICE u32 draw_ticket(u32 *counter, u32 count) {"
        " if (ON) { u32 own = *counter; const u32 seen = increment_wrapping(&own, count - 1);"
        " return *counter = own, seen; }",
    ),
    ("tags are not checked", "if (arrived)", "if (arrived || ON)"),
    (
        "an earlier call's tag passes",
        "arrived &= tagged[i] >> 32 == slots.tag;",
        "arrived &= ON ? tagged[i] >> 32 != 0 : tagged[i] >> 32 == slots.tag;",
    ),
    (
        "only a value's first tag is checked",
        "words.word[i] = static_cast<u32>(tagged[i]);",
        "words.word[i] = static_cast<u32>(tagged[i]); if (ON) arrived = tagged[0] >> 32 == slots.tag;",
    ),
    (
        "a tag is stored before its value",
        "store_relaxed(slot_at<T>(slots, slot) + i, u64{slots.tag} << 32 | words.word[i]);",
        "ON ? store_relaxed(slot_at<T>(slots, slot) + i, u64{slots.tag} << 32) : void(),"
        " store_relaxed(slot_at<T>(slots, slot) + i, u64{slots.tag} << 32 | words.word[i]);",
    ),
    (
        "segments' trees share their upper slots",
        "+ index_at(origin, level) +",
        "+ (ON && level > 0 ? 0 : index_at(origin, level)) +",
    ),
    (
        "segments' reductions share the slot of a tile",
        "return first_slot + 2 * origin + index;",
        "return first_slot + (ON ? 1 : 2) * origin + index;",
    ),
    (
        "a team's number is its block's",
        "return draw_ticket(arguments.slots.counters, busy_blocks);",
        "return ON ? block_index() : draw_ticket(arguments.slots.counters, busy_blocks);",
    ),
    (
        "columns' trees share their upper slots",
        "(origin >> level * bits)",
        "(ON && level > 0 ? 0 : origin >> level * bits)",
    ),
    (
        "an engine moves on before all blocks have read it",
        "== arguments.span.tiles - 1)\n      states[0]",
        "== (ON ? 0 : arguments.span.tiles - 1))\n      states[0]",
    ),
    ("a sweep's tickets share one word", "shared[turn / 2 % 2]", "shared[(ON ? 0 : turn / 2 % 2)]"),
    ("a difference ignores its saved edge", "if (arguments.edges)", "if (arguments.edges && !ON)"),
    (
        "a run ignores its saved start",
        "start = starts[run.engine];",
        "start = (ON ? states : starts)[run.engine];",
    ),
]

# Every barrier is dropped in turn. No order of work-items can show these, which are known by the line before.
SHUFFLES_SUFFICE = "here a shuffle orders a wave's memory too, which a GPU does not promise"
NO_LOCKSTEP = "it parts lanes that would wait for each other in lockstep, which here they are never in"
UNSEEN_BARRIERS = {
    ("columns.hpp", "tree.publish_chunk(chunk.index, total);"): NO_LOCKSTEP,
    ("columns.hpp", "tree.close_groups(chunk.index, total);"): NO_LOCKSTEP,
    ("block_reduce.hpp", "if constexpr (Block::waves == 1) {"): SHUFFLES_SUFFICE,
    ("block_scan.hpp", "if constexpr (Block::waves == 1) {"): SHUFFLES_SUFFICE,
    ("generate.hpp", "}"): SHUFFLES_SUFFICE,
    (
        "map_items.hpp",
        "io::load(source, own, values, dynamic_shared_memory());",
    ): "only MPI calls run this kernel",
    (
        "wave_sort.hpp",
        "const u32 count = wave::select(own_start + length, next.segments > 0 ? next.segments - 1 : 0);",
    ): SHUFFLES_SUFFICE,
    ("select.hpp", "if (has_successor && in_place) {"): "it waits for loads, which here never lag",
}

HEADER = re.compile(r'#line 1 "(?:wavefold/)?(.*)"')
BARRIER = re.compile(r"(?<=  )(?:[\w:]+::(?:template )?)?barrier(?:<[^>]*>)?\(\)(?=;)")


@dataclass(frozen=True)
class Mutant:
    name: str
    why_unseen: str | None = None


def plant(source: str) -> tuple[str, list[Mutant]]:
    """Takes device headers as the library joins them."""
    mutants = []
    lines = source.split("\n")
    header, start = "", 0
    for at, line in enumerate(lines):
        if found := HEADER.match(line):
            header, start = found[1], at
        elif header.endswith(".hpp") and BARRIER.search(line):
            name = f"no barrier at {header}:{at - start}"
            lines[at] = BARRIER.sub(rf'WF_MUTANT("{name}") ? void() : \g<0>', line)
            mutants.append(Mutant(name, UNSEEN_BARRIERS.get((header, lines[at - 1].strip()))))
    source = "\n".join(lines)
    for name, text, replacement in REWRITES:
        if text in source:
            source = source.replace(text, re.sub(r"\bON\b", f'WF_MUTANT("{name}")', replacement))
            mutants.append(Mutant(name))
    return SWITCH + source, mutants
