program text
  use support
  implicit none
  character(64) :: padded = "table.json"
  character(:), allocatable :: words
  type(wf_device_info) :: device
  type(wf_config) :: config
  type(wf_table_info) :: info
  type(c_ptr) :: table = c_null_ptr

  call expect(wf_status_name(WF_ERROR_CONFIG) // "." == "WF_ERROR_CONFIG.", "a name")
  call expect(len(wf_op_name(0_c_int32_t)) == 0, "NULL")
  call ok(wf_device_describe(0_c_int, device))
  call expect(len(wf_string(device%arch)) == findloc(device%arch, c_null_char, 1) - 1, "an array of characters")

  call ok(wf_config_parse("block_size=64,items_per_thread=4,load_method=direct,store_method=direct", config))
  call expect(config%block_size == 64 .and. config%load_method == WF_DIRECT, "text to a config")
  call ok(wf_config_format(wf_config(items_per_thread=8, prefetch=WF_ON), words))
  call expect(words // "." == "items_per_thread=8,prefetch=on.", words)

  call ok(wf_table_create(wf_string(device%arch), 0_c_int, "from Fortran", table))
  call ok(wf_table_add(table, wf_table_key(primitive=WF_PRIMITIVE_SCAN, type=WF_F32), config))
  call ok(wf_table_write(table, padded))
  call wf_table_destroy(table)
  call ok(wf_queue_create(0_c_int, queue))
  call ok(wf_table_load(queue, "table.json"))
  call ok(wf_config_origin(queue, WF_PRIMITIVE_SCAN, WF_F32, 10_c_size_t, table))
  call ok(wf_table_describe(table, info))
  call expect(wf_string(info%basis) == "from Fortran" .and. info%entry_count == 1, "a table")
  call wf_queue_destroy(queue)
end program
