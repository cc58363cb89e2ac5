! Strings are moved whole, whatever their length and kind.
program strings
  use checks
  implicit none
  integer, parameter :: wide = selected_char_kind("ISO_10646")
  character(3), pointer :: names(:), sorted(:)
  character(3) :: host(3), one
  character(2, wide), pointer :: pair
  character(2, wide) :: host_pair
  type(c_ptr) :: memory(2)

  call wfa_check(wf_queue_create(0_c_int, queue))
  call wfa_check(wf_malloc(queue, 9_c_size_t, memory(1)))
  call wfa_check(wf_malloc(queue, 9_c_size_t, memory(2)))
  call c_f_pointer(memory(1), names, [3])
  call c_f_pointer(memory(2), sorted, [3])
  call c_f_pointer(memory(2), pair)

  call wfa_copy(queue, names, ["two", "six", "one"])
  call wfa_sort_pairs(queue, ints([2, 6, 1]), values_in=names, values_out=sorted)
  call wfa_copy(queue, host, sorted)
  call expect(all(host == ["one", "two", "six"]), "strings as a sort's values")
  call wfa_fill(queue, "ten", names(2:))
  call wfa_gather(queue, ints([3, 1, 2]), names, sorted)
  call wfa_copy(queue, host, sorted)
  call expect(all(host == ["ten", "two", "ten"]), "strings, filled and gathered")
  call wfa_copy(queue, one, sorted(2))
  call expect(one == "two", "one string")
  call wfa_copy(queue, pair, wide_"ab")
  call wfa_copy(queue, host_pair, pair)
  call expect(host_pair == wide_"ab", "a wide string")
  call wfa_copy(queue, one, "four", status, message)
  call refused("`to` must have the type and kind of `from`")
end program
