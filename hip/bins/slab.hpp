// A slab's words in device memory.
#pragma once
#include "rules.hpp"

namespace wf::detail {

struct plane_range {
  u32 first, end;

  WF_DEVICE plane_range with(u32 plane) const {
    return {plane < first ? plane : first, plane >= end ? plane + 1 : end};
  }
};

WF_DEVICE u32 tagged_value(u64 word, u32 tag) { return word >> 32 == tag ? static_cast<u32>(word) : 0; }

// Empty, with `first` above `end`, if nothing was added.
WF_DEVICE plane_range planes_in_use(const wfi_slab &slab) {
  return {WFI_MOST_PLANES - tagged_value(load_relaxed(slab.in_use + WFI_PLANES_FROM_FIRST), slab.tag),
          tagged_value(load_relaxed(slab.in_use + WFI_END_PLANE), slab.tag)};
}

WF_DEVICE wfi_slab slab_of(const wfi_crowded_buckets &crowded, wfi_slab first, u32 which) {
  first.first_bin = crowded.buckets[which] * first.bins;
  first.words += u64{which} * crowded.slab_words;
  return first;
}

// One work-item's way to them.
class slab_writer {
public:
  const wfi_slab &slab;

  WF_DEVICE explicit slab_writer(const wfi_slab &slab) : slab(slab) {}

  template <class Rule> WF_DEVICE void put(u32 plane, u32 bin, u64 word) {
    if constexpr (Rule::is_exact)
      add_exactly(plane, bin, word, Rule::planes);
    else if (word != 0)
      fetch_merge<Rule::how>(word_at(plane, bin), word);
  }

  // It looks first, since a bin may get nothing but NaNs.
  WF_DEVICE void mark(u32 plane, u32 bin) const {
    if (load_relaxed(word_at(plane, bin)) == 0) {
      store_relaxed(word_at(plane, bin), 1);
      raise_to(slab.in_use + WFI_HAS_MARKS, u64{slab.tag} << 32 | 1);
    }
  }

private:
  plane_range known = {WFI_MOST_PLANES, 0}; // to be in use

  WF_DEVICE u64 *word_at(u32 plane, u32 bin) const { return slab.words + (plane * slab.bins + bin); }

  // Whoever makes a word overflow sees that, and carries 2^64 to the digit of that weight. So no count of
  // items is too large, whatever their order.
  WF_DEVICE void add_exactly(u32 plane, u32 bin, u64 word, u32 digits) {
    u64 sum = 0;
    WF_NO_UNROLL
    for (; word != 0; plane += 64 / WFI_SUM_DIGIT_BITS) {
      if (plane < known.first || plane >= known.end)
        note_use(plane);
      const u64 old = fetch_merge<merge::add>(word_at(plane, bin), word);
      sum = old + word;
      word = ((old ^ sum) & (word ^ sum)) >> 63 ? static_cast<i64>(word) >> 63 | 1 : 0;
    }
    if (slab.marks_hits && sum == 0)
      store_relaxed(word_at(digits + WFI_WAS_HIT, bin), 1);
  }

  // It looks first, since all work-items would otherwise queue at two words.
  WF_DEVICE void note_use(u32 plane) {
    known = planes_in_use(slab);
    if (plane >= known.end)
      raise_to(slab.in_use + WFI_END_PLANE, u64{slab.tag} << 32 | (known.end = plane + 1));
    if (plane < known.first)
      raise_to(slab.in_use + WFI_PLANES_FROM_FIRST,
               u64{slab.tag} << 32 | (WFI_MOST_PLANES - (known.first = plane)));
  }
};

} // namespace wf::detail
