<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libferry.so.1'>
  <elf-function-symbols>
    <elf-symbol name='ferry_after' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_after_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_alloc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_alloc_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_alloc_with_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_arg_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_arg_real' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_arg_signed' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_arg_unsigned' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_bind_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_bottleneck_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_bring_to_host_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_build_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_build_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_build_file_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_build_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_build_text_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_bundle_create_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_bundle_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_cache_clear_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_cache_info_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_cache_survey_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_call' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_call_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_can_remember' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_check_pointee' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_close' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_close_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_constant' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy_pixels_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy_route_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy_strided_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy_strided_route_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_copy_wait_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_curve_seconds' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_default_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_default_stream_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_defer_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_device_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_device_kind_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_device_state_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_device_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_device_wait_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_elapsed_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_evaluate_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_event_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_event_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_event_wait_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_event_wait_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_event_wait_for_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_fail_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_fail_text_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_family_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_fill_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_finding_kind_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_flag_set_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_flag_wait_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_forget_tuning_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_free_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_from_bf16' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_from_f16' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_gather_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_gemm_batch_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_get_family_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_graph_begin_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_graph_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_graph_end_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_graph_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_graph_set_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_grid_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_grid_of_blocks' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_grid_of_blocks_xyz' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_grid_with_block' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_grid_with_offset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_hint_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_histogram_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_image_create_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_image_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_image_free_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_input_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_invalidate_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_is_recording' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_keep_zero' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_kernel_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_kernel_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_kernel_get_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_last_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_last_status' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_launch_args' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_launch_args_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_list_devices_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_map_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_match_devices_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_matmul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_matmul_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_matvec_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_measure_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_memory_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mirror_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_open_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_open_with_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_adopt_buffer_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_adopt_context_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_adopt_queue_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_buffer_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_call_args_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_context_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_device_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_opencl_flush_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_output_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_pipeline_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_pointer_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_pointer_origin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_predict_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_prefetch_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_prefix_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_prefix_sum_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_profile_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_profile_reset_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_profile_take_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_program_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_program_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_random_below_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_random_bits_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_random_normal_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_random_uniform_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_range_begin_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_range_end_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_read_options_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_recall_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_record' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_record_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_reduce_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_reduce_by_key_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_remember_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_replay_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_replay_while_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_residency_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_route_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_run_lengths_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_sampler' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_scan_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_scan_by_key_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_scatter_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_scratch_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_search_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_select_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_set_error_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_set_error_text_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_set_family_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_set_log_level' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_set_tuning_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_site_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_sort' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_sort_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_sort_with_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_spmv_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_spread_create_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_spread_read_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_spread_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_spread_write_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_status_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_strategy_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_stream_branch_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_stream_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_stream_create_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_stream_device_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_stream_join_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_stream_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_sum_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_adopt_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_build_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_close_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_member_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_open_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_rebalance_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_run_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_step_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_team_wait_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_to_bf16' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_to_f16' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_traffic_describe_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_transpose_batch_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_trim_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_tunable_algorithm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_tune_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_tune_library_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_type_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_type_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_unbind_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_unique_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_unmirror_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_wait_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_wait_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_wait_for_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_warp_options_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
  </elf-function-symbols>
  <abi-instr address-size='64' path='by_key.c' language='LANG_C11'>
    <enum-decl name='ferry_operator' id='c3da9e29'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_OP_SUM' value='0' />
      <enumerator name='FERRY_OP_MIN' value='1' />
      <enumerator name='FERRY_OP_MAX' value='2' />
    </enum-decl>
    <array-type-def dimensions='1' type-id='3603660b' size-in-bits='3072' id='2de255b2'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1' />
    </array-type-def>
    <class-decl name='ferry_reduce_by_key_options' size-in-bits='4032' is-struct='yes' visibility='default' id='6001bf37'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='in_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='keys' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='key_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='out_keys' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='runs' type-id='5d6479ae' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='capacity' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='expression' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='inputs' type-id='2de255b2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3840'>
        <var-decl name='op' type-id='3d91904d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3904'>
        <var-decl name='combine' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3968'>
        <var-decl name='identity' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_runs_options' size-in-bits='576' is-struct='yes' visibility='default' id='710e54bf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='lengths' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='length_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='runs' type-id='5d6479ae' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='capacity' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_scan_by_key_options' size-in-bits='3840' is-struct='yes' visibility='default' id='e81e83a6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='in_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='keys' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='key_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='inclusive' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='expression' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='inputs' type-id='2de255b2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='op' type-id='3d91904d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='combine' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='identity' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_operator' type-id='c3da9e29' id='3d91904d' />
    <typedef-decl name='ferry_reduce_by_key_options' type-id='6001bf37' id='65ae8220' />
    <typedef-decl name='ferry_runs_options' type-id='710e54bf' id='57442d62' />
    <typedef-decl name='ferry_scan_by_key_options' type-id='e81e83a6' id='3d7d0e25' />
    <qualified-type-def type-id='65ae8220' const='yes' id='5ab14910' />
    <pointer-type-def type-id='5ab14910' size-in-bits='64' id='ff16464e' />
    <qualified-type-def type-id='57442d62' const='yes' id='f9f4c6d2' />
    <pointer-type-def type-id='f9f4c6d2' size-in-bits='64' id='74553868' />
    <qualified-type-def type-id='3d7d0e25' const='yes' id='375b1875' />
    <pointer-type-def type-id='375b1875' size-in-bits='64' id='83675d8d' />
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836facc' />
    <function-decl name='ferry_reduce_by_key_at' mangled-name='ferry_reduce_by_key_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_reduce_by_key_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='ff16464e' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_scan_by_key_at' mangled-name='ferry_scan_by_key_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_scan_by_key_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='83675d8d' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_unique_at' mangled-name='ferry_unique_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_unique_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='74553868' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_run_lengths_at' mangled-name='ferry_run_lengths_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_run_lengths_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='74553868' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='evaluate.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='5c7377f4' size-in-bits='1536' id='333a92ad'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1' />
    </array-type-def>
    <class-decl name='ferry_evaluate_options' size-in-bits='4736' is-struct='yes' visibility='default' id='e58ce566'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='inputs' type-id='2de255b2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3200'>
        <var-decl name='outputs' type-id='333a92ad' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_evaluate_options' type-id='e58ce566' id='1a46461b' />
    <qualified-type-def type-id='1a46461b' const='yes' id='47664fcb' />
    <pointer-type-def type-id='47664fcb' size-in-bits='64' id='470fbf33' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836facd' />
    <function-decl name='ferry_evaluate_at' mangled-name='ferry_evaluate_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_evaluate_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='470fbf33' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='gather.c' language='LANG_C11'>
    <class-decl name='ferry_indexed_options' size-in-bits='640' is-struct='yes' visibility='default' id='8de0dc24'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='element_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='indices' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='index_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='bound' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='skip_invalid' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_indexed_options' type-id='8de0dc24' id='9a20959b' />
    <qualified-type-def type-id='9a20959b' const='yes' id='de4a9deb' />
    <pointer-type-def type-id='de4a9deb' size-in-bits='64' id='b07656d3' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836face' />
    <function-decl name='ferry_gather_at' mangled-name='ferry_gather_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_gather_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='b07656d3' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_scatter_at' mangled-name='ferry_scatter_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_scatter_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='b07656d3' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='gemm.c' language='LANG_C11'>
    <enum-decl name='ferry_layout' id='33d9d79b'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_ROW_MAJOR' value='0' />
      <enumerator name='FERRY_COLUMN_MAJOR' value='1' />
    </enum-decl>
    <class-decl name='ferry_gemm_options' size-in-bits='1152' is-struct='yes' visibility='default' id='94277dc3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='c' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='a' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='b' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='m' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='n' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='k' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='lda' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='ldb' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='ldc' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='stride_a' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='stride_b' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='stride_c' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='layout' type-id='bc17e8af' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='transpose_a' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='936'>
        <var-decl name='transpose_b' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='alpha_im' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='beta_im' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='c_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1120'>
        <var-decl name='conjugate_a' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1128'>
        <var-decl name='conjugate_b' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_gemm_options' type-id='94277dc3' id='0360d73a' />
    <typedef-decl name='ferry_layout' type-id='33d9d79b' id='bc17e8af' />
    <qualified-type-def type-id='0360d73a' const='yes' id='6bf5cc0a' />
    <pointer-type-def type-id='6bf5cc0a' size-in-bits='64' id='13f05660' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836facf' />
    <function-decl name='ferry_gemm_batch_at' mangled-name='ferry_gemm_batch_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_gemm_batch_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='13f05660' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_matmul_at' mangled-name='ferry_matmul_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_matmul_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_matmul' mangled-name='ferry_matmul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_matmul'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='histogram.c' language='LANG_C11'>
    <class-decl name='ferry_histogram_options' size-in-bits='704' is-struct='yes' visibility='default' id='d8c806d7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='counts' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bins' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='count_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='low' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='high' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='edges' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='accumulate' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_histogram_options' type-id='d8c806d7' id='695cfc04' />
    <qualified-type-def type-id='695cfc04' const='yes' id='c3b2cdd4' />
    <pointer-type-def type-id='c3b2cdd4' size-in-bits='64' id='107a46da' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad0' />
    <function-decl name='ferry_histogram_at' mangled-name='ferry_histogram_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_histogram_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='107a46da' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='library.c' language='LANG_C11'>
    <enum-decl name='ferry_family' id='fcf9898d'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_FAMILY_AUTO' value='0' />
      <enumerator name='FERRY_FAMILY_CPU' value='1' />
      <enumerator name='FERRY_FAMILY_PORTABLE' value='2' />
      <enumerator name='FERRY_FAMILY_FAST' value='3' />
    </enum-decl>
    <typedef-decl name='ferry_family' type-id='fcf9898d' id='bd509c19' />
    <class-decl name='ferry_device' is-struct='yes' visibility='default' id='690c921e' is-declaration-only='yes'>
      </class-decl>
    <function-decl name='ferry_family_name' mangled-name='ferry_family_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_family_name'>
      <parameter type-id='bd509c19' />
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_set_family_at' mangled-name='ferry_set_family_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_set_family_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='bd509c19' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_get_family_at' mangled-name='ferry_get_family_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_get_family_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='bd509c19' />
    </function-decl>
    <function-decl name='ferry_set_tuning_at' mangled-name='ferry_set_tuning_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_set_tuning_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_warp_options_at' mangled-name='ferry_warp_options_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_warp_options_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='80f4b756' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='map.c' language='LANG_C11'>
    <class-decl name='ferry_map_options' size-in-bits='3520' is-struct='yes' visibility='default' id='4754b11b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='in_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='expression' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='inputs' type-id='2de255b2' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_map_options' type-id='4754b11b' id='36f74254' />
    <qualified-type-def type-id='36f74254' const='yes' id='4b1a9364' />
    <pointer-type-def type-id='4b1a9364' size-in-bits='64' id='88d5e3ca' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad1' />
    <function-decl name='ferry_map_at' mangled-name='ferry_map_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_map_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='88d5e3ca' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='matvec.c' language='LANG_C11'>
    <class-decl name='ferry_matvec_options' size-in-bits='896' is-struct='yes' visibility='default' id='df6e6601'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='in_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='weights' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='weight_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='columns' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='ld' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='scales' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='scale_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='group' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='accumulate' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_matvec_options' type-id='df6e6601' id='09bfbd68' />
    <qualified-type-def type-id='09bfbd68' const='yes' id='d8ab8b78' />
    <pointer-type-def type-id='d8ab8b78' size-in-bits='64' id='680c5216' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad2' />
    <function-decl name='ferry_matvec_at' mangled-name='ferry_matvec_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_matvec_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='680c5216' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='pointee.c' language='LANG_C11'>
    <function-decl name='ferry_check_pointee' mangled-name='ferry_check_pointee' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_check_pointee'>
      <parameter type-id='fd9c287d' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='80f4b756' />
      <return type-id='fd9c287d' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='random.c' language='LANG_C11'>
    <class-decl name='ferry_random_options' size-in-bits='256' is-struct='yes' visibility='default' id='32754812'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sequence' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first' type-id='9c313c2d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_random_options' type-id='32754812' id='6e762883' />
    <qualified-type-def type-id='6e762883' const='yes' id='607d0af3' />
    <pointer-type-def type-id='607d0af3' size-in-bits='64' id='bdd8139b' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad3' />
    <function-decl name='ferry_random_bits_at' mangled-name='ferry_random_bits_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_random_bits_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='bdd8139b' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_random_below_at' mangled-name='ferry_random_below_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_random_below_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='9c313c2d' />
      <parameter type-id='bdd8139b' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_random_uniform_at' mangled-name='ferry_random_uniform_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_random_uniform_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='bdd8139b' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_random_normal_at' mangled-name='ferry_random_normal_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_random_normal_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='bdd8139b' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='reduce.c' language='LANG_C11'>
    <class-decl name='ferry_reduce_options' size-in-bits='3968' is-struct='yes' visibility='default' id='7f11ccf3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='in_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='expression' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='inputs' type-id='2de255b2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='op' type-id='3d91904d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='index' type-id='5d6479ae' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='combine' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='identity' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='segments' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3840'>
        <var-decl name='offsets' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3904'>
        <var-decl name='offset_type' type-id='fd9c287d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_reduce_options' type-id='7f11ccf3' id='820019c6' />
    <qualified-type-def type-id='820019c6' const='yes' id='2d46d716' />
    <pointer-type-def type-id='2d46d716' size-in-bits='64' id='8284d374' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad4' />
    <function-decl name='ferry_reduce_at' mangled-name='ferry_reduce_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_reduce_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='8284d374' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_sum_at' mangled-name='ferry_sum_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_sum_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_sum' mangled-name='ferry_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_sum'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='scan.c' language='LANG_C11'>
    <class-decl name='ferry_scan_options' size-in-bits='960' is-struct='yes' visibility='default' id='5ecc38e0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='in_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='inclusive' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='op' type-id='3d91904d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='combine' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='identity' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='initial' type-id='3603660b' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_scan_options' type-id='5ecc38e0' id='afced625' />
    <qualified-type-def type-id='afced625' const='yes' id='0d3a1ad5' />
    <pointer-type-def type-id='0d3a1ad5' size-in-bits='64' id='d1787f6d' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad5' />
    <function-decl name='ferry_scan_at' mangled-name='ferry_scan_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_scan_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='d1787f6d' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_prefix_sum_at' mangled-name='ferry_prefix_sum_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_prefix_sum_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_prefix_sum' mangled-name='ferry_prefix_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_prefix_sum'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='search.c' language='LANG_C11'>
    <enum-decl name='ferry_bound' id='a5760c1f'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_LOWER_BOUND' value='0' />
      <enumerator name='FERRY_UPPER_BOUND' value='1' />
      <enumerator name='FERRY_FIRST_EQUAL' value='2' />
    </enum-decl>
    <class-decl name='ferry_search_options' size-in-bits='512' is-struct='yes' visibility='default' id='ecdcc1f5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='index_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='sorted' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='sorted_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='find' type-id='dc5278bb' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='descending' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_bound' type-id='a5760c1f' id='dc5278bb' />
    <typedef-decl name='ferry_search_options' type-id='ecdcc1f5' id='305dd19c' />
    <qualified-type-def type-id='305dd19c' const='yes' id='f431af6c' />
    <pointer-type-def type-id='f431af6c' size-in-bits='64' id='b036eb32' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad6' />
    <function-decl name='ferry_search_at' mangled-name='ferry_search_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_search_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='b036eb32' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='select.c' language='LANG_C11'>
    <class-decl name='ferry_select_options' size-in-bits='3648' is-struct='yes' visibility='default' id='9e531271'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='predicate' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='inputs' type-id='2de255b2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='selected' type-id='5d6479ae' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='indices' type-id='5d6479ae' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='capacity' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_select_options' type-id='9e531271' id='52c643a8' />
    <qualified-type-def type-id='52c643a8' const='yes' id='5e635078' />
    <pointer-type-def type-id='5e635078' size-in-bits='64' id='e8577116' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad7' />
    <function-decl name='ferry_select_at' mangled-name='ferry_select_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_select_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='e8577116' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sort.c' language='LANG_C11'>
    <class-decl name='ferry_sort_options' size-in-bits='448' is-struct='yes' visibility='default' id='60ffd00d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='keys' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='values' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='descending' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_sort_options' type-id='60ffd00d' id='8344d314' />
    <qualified-type-def type-id='8344d314' const='yes' id='b3d52ac4' />
    <pointer-type-def type-id='b3d52ac4' size-in-bits='64' id='069294aa' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad8' />
    <function-decl name='ferry_sort_with_at' mangled-name='ferry_sort_with_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_sort_with_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='069294aa' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_sort_at' mangled-name='ferry_sort_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_sort_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_sort' mangled-name='ferry_sort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_sort'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='spmv.c' language='LANG_C11'>
    <class-decl name='ferry_spmv_options' size-in-bits='704' is-struct='yes' visibility='default' id='5b0427ed'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='columns' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='offsets' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='indices' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='values' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='index_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='offset_type' type-id='fd9c287d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_spmv_options' type-id='5b0427ed' id='e81c33a0' />
    <qualified-type-def type-id='e81c33a0' const='yes' id='00a9af10' />
    <pointer-type-def type-id='00a9af10' size-in-bits='64' id='451ed84e' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fad9' />
    <function-decl name='ferry_spmv_at' mangled-name='ferry_spmv_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_spmv_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='a0eb0f08' />
      <parameter type-id='451ed84e' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='transpose.c' language='LANG_C11'>
    <class-decl name='ferry_transpose_options' size-in-bits='640' is-struct='yes' visibility='default' id='efc655f2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='out' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='columns' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ld_out' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ld_in' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='stride_out' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='stride_in' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_transpose_options' type-id='efc655f2' id='360b71ed' />
    <qualified-type-def type-id='360b71ed' const='yes' id='432d59fd' />
    <pointer-type-def type-id='432d59fd' size-in-bits='64' id='97646d75' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fada' />
    <function-decl name='ferry_transpose_batch_at' mangled-name='ferry_transpose_batch_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_transpose_batch_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='97646d75' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d' />
    <enum-decl name='ferry_status' id='98bcab83'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_OK' value='0' />
      <enumerator name='FERRY_PENDING' value='1' />
      <enumerator name='FERRY_ERR_INVALID' value='2' />
      <enumerator name='FERRY_ERR_NO_DEVICE' value='3' />
      <enumerator name='FERRY_ERR_BUILD' value='4' />
      <enumerator name='FERRY_ERR_IO' value='5' />
      <enumerator name='FERRY_ERR_OUT_OF_MEMORY' value='6' />
      <enumerator name='FERRY_ERR_LIMIT' value='7' />
      <enumerator name='FERRY_ERR_UNSUPPORTED' value='8' />
      <enumerator name='FERRY_ERR_DRIVER' value='9' />
      <enumerator name='FERRY_ERR_DEVICE_LOST' value='10' />
      <enumerator name='FERRY_ERR_FORKED' value='11' />
      <enumerator name='FERRY_ERR_CHECK' value='12' />
      <enumerator name='FERRY_ERR_USER' value='13' />
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e' />
    <class-decl name='ferry_site' size-in-bits='128' is-struct='yes' visibility='default' id='5266d80f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='file' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='line' type-id='95e97e5e' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_site' type-id='5266d80f' id='817b8dde' />
    <typedef-decl name='ferry_status' type-id='98bcab83' id='7c4983df' />
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee' />
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938' />
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756' />
    <type-decl name='variadic parameter type' id='2c1145c5' />
    <function-decl name='ferry_last_error' mangled-name='ferry_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_last_error'>
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_last_status' mangled-name='ferry_last_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_last_status'>
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_set_error_at' mangled-name='ferry_set_error_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_set_error_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='7c4983df' />
      <parameter type-id='80f4b756' />
      <parameter is-variadic='yes' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='log.c' language='LANG_C11'>
    <enum-decl name='ferry_log_level' id='c78f54b4'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_LOG_OFF' value='0' />
      <enumerator name='FERRY_LOG_WARN' value='1' />
      <enumerator name='FERRY_LOG_INFO' value='2' />
      <enumerator name='FERRY_LOG_DEBUG' value='3' />
    </enum-decl>
    <typedef-decl name='ferry_log_level' type-id='c78f54b4' id='25f60738' />
    <type-decl name='void' id='48b5725f' />
    <function-decl name='ferry_set_log_level' mangled-name='ferry_set_log_level' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_set_log_level'>
      <parameter type-id='25f60738' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='names.c' language='LANG_C11'>
    <enum-decl name='ferry_type' id='fc40b289'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_UNTYPED' value='0' />
      <enumerator name='FERRY_I8' value='1' />
      <enumerator name='FERRY_U8' value='2' />
      <enumerator name='FERRY_I16' value='3' />
      <enumerator name='FERRY_U16' value='4' />
      <enumerator name='FERRY_I32' value='5' />
      <enumerator name='FERRY_U32' value='6' />
      <enumerator name='FERRY_I64' value='7' />
      <enumerator name='FERRY_U64' value='8' />
      <enumerator name='FERRY_F32' value='9' />
      <enumerator name='FERRY_F64' value='10' />
      <enumerator name='FERRY_F16' value='11' />
      <enumerator name='FERRY_STRUCT' value='12' />
      <enumerator name='FERRY_BF16' value='13' />
      <enumerator name='FERRY_COMPLEX_F32' value='16' />
      <enumerator name='FERRY_COMPLEX_F64' value='17' />
    </enum-decl>
    <typedef-decl name='ferry_type' type-id='fc40b289' id='fd9c287d' />
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce' />
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb' />
    <function-decl name='ferry_version' mangled-name='ferry_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_version'>
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_status_name' mangled-name='ferry_status_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_status_name'>
      <parameter type-id='7c4983df' />
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_type_size' mangled-name='ferry_type_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_type_size'>
      <parameter type-id='fd9c287d' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='ferry_type_name' mangled-name='ferry_type_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_type_name'>
      <parameter type-id='fd9c287d' />
      <return type-id='80f4b756' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='narrow.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08' />
    <type-decl name='float' size-in-bits='32' id='a6c45d85' />
    <class-decl name='ferry_bf16' size-in-bits='16' is-struct='yes' visibility='default' id='933e6d43'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bits' type-id='149c6638' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_f16' size-in-bits='16' is-struct='yes' visibility='default' id='eae16589'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bits' type-id='149c6638' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='__uint16_t' type-id='f0981eec' id='253c2d2a' />
    <typedef-decl name='ferry_bf16' type-id='933e6d43' id='720be0ba' />
    <typedef-decl name='ferry_f16' type-id='eae16589' id='792ad87a' />
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638' />
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eec' />
    <function-decl name='ferry_to_f16' mangled-name='ferry_to_f16' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_to_f16'>
      <parameter type-id='a0eb0f08' />
      <return type-id='792ad87a' />
    </function-decl>
    <function-decl name='ferry_to_bf16' mangled-name='ferry_to_bf16' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_to_bf16'>
      <parameter type-id='a0eb0f08' />
      <return type-id='720be0ba' />
    </function-decl>
    <function-decl name='ferry_from_f16' mangled-name='ferry_from_f16' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_from_f16'>
      <parameter type-id='792ad87a' />
      <return type-id='a6c45d85' />
    </function-decl>
    <function-decl name='ferry_from_bf16' mangled-name='ferry_from_bf16' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_from_bf16'>
      <parameter type-id='720be0ba' />
      <return type-id='a6c45d85' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='options.c' language='LANG_C11'>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f' />
    <function-decl name='ferry_read_options_at' mangled-name='ferry_read_options_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_read_options_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_keep_zero' mangled-name='ferry_keep_zero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_keep_zero'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='80f4b756' />
      <parameter type-id='80f4b756' />
      <return type-id='eaa32e2f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cache_upkeep.c' language='LANG_C11'>
    <class-decl name='ferry_cache_clear_options' size-in-bits='192' is-struct='yes' visibility='default' id='c6614df1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cache_dir' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='programs' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='136'>
        <var-decl name='values' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_cache_info' size-in-bits='384' is-struct='yes' visibility='default' id='23c0a2d7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='path' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='program_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='program_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='value_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='limit_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_cache_clear_options' type-id='c6614df1' id='1fe10e6e' />
    <typedef-decl name='ferry_cache_info' type-id='23c0a2d7' id='6f8aa13e' />
    <qualified-type-def type-id='1fe10e6e' const='yes' id='bb8cf69e' />
    <pointer-type-def type-id='bb8cf69e' size-in-bits='64' id='f2e85d5c' />
    <pointer-type-def type-id='6f8aa13e' size-in-bits='64' id='7574e7cf' />
    <function-decl name='ferry_cache_clear_at' mangled-name='ferry_cache_clear_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_cache_clear_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f2e85d5c' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_cache_survey_at' mangled-name='ferry_cache_survey_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_cache_survey_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='80f4b756' />
      <return type-id='7574e7cf' />
    </function-decl>
    <function-decl name='ferry_cache_info_release' mangled-name='ferry_cache_info_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_cache_info_release'>
      <parameter type-id='7574e7cf' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='curve.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='1536' id='258820b6'>
      <subrange length='24' type-id='f0981eeb' id='fdd3342b' />
    </array-type-def>
    <class-decl name='ferry_curve' size-in-bits='3136' is-struct='yes' visibility='default' id='8adda1df'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sizes' type-id='258820b6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='seconds' type-id='258820b6' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_curve' type-id='8adda1df' id='48830564' />
    <qualified-type-def type-id='48830564' const='yes' id='639088f4' />
    <pointer-type-def type-id='639088f4' size-in-bits='64' id='9a87757a' />
    <function-decl name='ferry_curve_seconds' mangled-name='ferry_curve_seconds' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_curve_seconds'>
      <parameter type-id='9a87757a' />
      <parameter type-id='a0eb0f08' />
      <return type-id='a0eb0f08' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='measure.c' language='LANG_C11'>
    <class-decl name='ferry_measure_options' size-in-bits='192' is-struct='yes' visibility='default' id='402fb881'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fresh' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='largest_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_measurements' size-in-bits='31936' is-struct='yes' visibility='default' id='2a583969'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='from_cache' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='copies_use_compute_units' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='memory_bytes' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='launch_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='round_trip_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='f32_rate' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='f64_rate' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='pinning_rate' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='chunk_bytes' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='pageable_up' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='pageable_down' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6848'>
        <var-decl name='pinned_up' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='9984'>
        <var-decl name='pinned_down' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='13120'>
        <var-decl name='mapped_read' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='16256'>
        <var-decl name='mapped_write' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='19392'>
        <var-decl name='mapped_both' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='22528'>
        <var-decl name='device_memory' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='25664'>
        <var-decl name='pipeline' type-id='48830564' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='28800'>
        <var-decl name='arithmetic' type-id='48830564' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_measure_options' type-id='402fb881' id='4b4a09ee' />
    <typedef-decl name='ferry_measurements' type-id='2a583969' id='29258be0' />
    <qualified-type-def type-id='4b4a09ee' const='yes' id='7d915abe' />
    <pointer-type-def type-id='7d915abe' size-in-bits='64' id='3fd196fc' />
    <pointer-type-def type-id='29258be0' size-in-bits='64' id='16411281' />
    <function-decl name='ferry_measure_at' mangled-name='ferry_measure_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_measure_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='16411281' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='3fd196fc' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='predict.c' language='LANG_C11'>
    <enum-decl name='ferry_bottleneck' id='758fe74a'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_BOUND_BY_LATENCY' value='0' />
      <enumerator name='FERRY_BOUND_BY_UPLOAD' value='1' />
      <enumerator name='FERRY_BOUND_BY_DOWNLOAD' value='2' />
      <enumerator name='FERRY_BOUND_BY_MEMORY' value='3' />
      <enumerator name='FERRY_BOUND_BY_ARITHMETIC' value='4' />
      <enumerator name='FERRY_BOUND_BY_KERNEL' value='5' />
    </enum-decl>
    <enum-decl name='ferry_strategy' id='3541f280'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_STRATEGY_FASTEST' value='0' />
      <enumerator name='FERRY_STRATEGY_PAGEABLE' value='1' />
      <enumerator name='FERRY_STRATEGY_PINNED' value='2' />
      <enumerator name='FERRY_STRATEGY_MAPPED' value='3' />
      <enumerator name='FERRY_STRATEGY_PIPELINED' value='4' />
      <enumerator name='FERRY_STRATEGY_RESIDENT' value='5' />
    </enum-decl>
    <class-decl name='ferry_predict_options' size-in-bits='832' is-struct='yes' visibility='default' id='9d68a2a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='strategy' type-id='b511ac14' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='upload_bytes' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='download_bytes' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='upload_arrays' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='download_arrays' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='traffic_bytes' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='flops' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='uses_f64' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='threads' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='kernel_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='reuse' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='cpu_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_prediction' size-in-bits='704' is-struct='yes' visibility='default' id='530590b1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='strategy' type-id='b511ac14' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='bottleneck' type-id='e9e08746' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fits' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='latency_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='upload_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kernel_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='download_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='setup_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='speedup' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='break_even_scale' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='break_even_reuse' type-id='a0eb0f08' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_bottleneck' type-id='758fe74a' id='e9e08746' />
    <typedef-decl name='ferry_predict_options' type-id='9d68a2a4' id='b49cbd1b' />
    <typedef-decl name='ferry_prediction' type-id='530590b1' id='8776e9d4' />
    <typedef-decl name='ferry_strategy' type-id='3541f280' id='b511ac14' />
    <qualified-type-def type-id='29258be0' const='yes' id='006ef550' />
    <pointer-type-def type-id='006ef550' size-in-bits='64' id='28ac6f0e' />
    <qualified-type-def type-id='b49cbd1b' const='yes' id='297d8dab' />
    <pointer-type-def type-id='297d8dab' size-in-bits='64' id='d1a5c213' />
    <pointer-type-def type-id='8776e9d4' size-in-bits='64' id='6f42ebf9' />
    <function-decl name='ferry_strategy_name' mangled-name='ferry_strategy_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_strategy_name'>
      <parameter type-id='b511ac14' />
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_bottleneck_name' mangled-name='ferry_bottleneck_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_bottleneck_name'>
      <parameter type-id='e9e08746' />
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_predict_at' mangled-name='ferry_predict_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_predict_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='28ac6f0e' />
      <parameter type-id='6f42ebf9' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='d1a5c213' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='device.c' language='LANG_C11'>
    <class-decl name='ferry_device' is-struct='yes' visibility='default' id='690c921e' is-declaration-only='yes'>
      </class-decl>
    <typedef-decl name='device_settings' type-id='068fa7f1' id='273b7906' />
    <typedef-decl name='driver_context' type-id='be930fab' id='2eaa70fe' />
    <typedef-decl name='driver_quirks' type-id='068fa7f1' id='f7cb4de8' />
    <typedef-decl name='ferry_device' type-id='690c921e' id='8319e363' />
    <typedef-decl name='hardware' type-id='068fa7f1' id='2844f39c' />
    <typedef-decl name='list_link' type-id='10b4947a' id='9ff807c5' />
    <qualified-type-def type-id='f7cb4de8' const='yes' id='d23a94d8' />
    <pointer-type-def type-id='d23a94d8' size-in-bits='64' id='e43878f6' />
    <qualified-type-def type-id='8319e363' const='yes' id='79c6e253' />
    <pointer-type-def type-id='79c6e253' size-in-bits='64' id='2d16847b' />
    <qualified-type-def type-id='2844f39c' const='yes' id='8bc72f4c' />
    <pointer-type-def type-id='8bc72f4c' size-in-bits='64' id='708f9d92' />
    <pointer-type-def type-id='ff3b923f' size-in-bits='64' id='f1b26997' />
    <pointer-type-def type-id='ef77b6c9' size-in-bits='64' id='b097cd21' />
    <pointer-type-def type-id='54a33021' size-in-bits='64' id='bf955109' />
    <pointer-type-def type-id='470558dc' size-in-bits='64' id='1147fb1a' />
    <pointer-type-def type-id='26e3899e' size-in-bits='64' id='cd1a5de4' />
    <pointer-type-def type-id='40651a7e' size-in-bits='64' id='ace11b94' />
    <class-decl name='device_memory' is-struct='yes' visibility='default' is-declaration-only='yes' id='ff3b923f' />
    <class-decl name='listener' is-struct='yes' visibility='default' is-declaration-only='yes' id='ef77b6c9' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33021' />
    <class-decl name='program_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='470558dc' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e3899e' />
    <class-decl name='stream_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='40651a7e' />
    <class-decl name='list_link' is-struct='yes' visibility='default' is-declaration-only='yes' id='10b4947a' />
    <function-decl name='ferry_device_describe_at' mangled-name='ferry_device_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_device_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='2d16847b' />
      <return type-id='a3560956' />
    </function-decl>
    <class-decl name='hardware' is-struct='yes' naming-typedef-id='2844f39c' visibility='default' is-declaration-only='yes' id='068fa7f1' />
    <class-decl name='driver_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='be930fab' />
  </abi-instr>
  <abi-instr address-size='64' path='selector.c' language='LANG_C11'>
    <pointer-type-def type-id='a3560956' size-in-bits='64' id='9c70ee34' />
    <function-decl name='ferry_match_devices_at' mangled-name='ferry_match_devices_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_match_devices_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='80f4b756' />
      <parameter type-id='9c70ee34' />
      <parameter type-id='b59d7dce' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='ferry_device_kind_name' mangled-name='ferry_device_kind_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_device_kind_name'>
      <parameter type-id='dd73faa6' />
      <return type-id='80f4b756' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='discovery.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d' />
    <enum-decl name='ferry_device_kind' id='184f16f2'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_DISCRETE_GPU' value='0' />
      <enumerator name='FERRY_INTEGRATED_GPU' value='1' />
      <enumerator name='FERRY_ACCELERATOR' value='2' />
      <enumerator name='FERRY_CPU' value='3' />
      <enumerator name='FERRY_SIMULATOR' value='4' />
    </enum-decl>
    <enum-decl name='ferry_warp_ops' id='f95b6100'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_WARP_NONE' value='0' />
      <enumerator name='FERRY_WARP_SUB_GROUPS' value='1' />
      <enumerator name='FERRY_WARP_PTX' value='2' />
    </enum-decl>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='192' id='3160e158'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2' />
    </array-type-def>
    <class-decl name='ferry_device_info' size-in-bits='2368' is-struct='yes' visibility='default' id='dbe47fa7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='index' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='dd73faa6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='vendor' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='platform' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='driver_version' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='opencl_version' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='extensions' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='pci_address' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='compute_units' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='clock_mhz' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='memory_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='largest_allocation' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='local_memory_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='constant_memory_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='cache_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='max_block_threads' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='max_block' type-id='3160e158' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='float_vector_width' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1248'>
        <var-decl name='warp_size' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='warp_ops' type-id='f4325d0c' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1312'>
        <var-decl name='ptx_architecture' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='has_f64' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1352'>
        <var-decl name='has_f16' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1360'>
        <var-decl name='shares_host_memory' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1368'>
        <var-decl name='has_forward_progress' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1376'>
        <var-decl name='first_compute_unit' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='has_zero_copy' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1416'>
        <var-decl name='has_flags' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1440'>
        <var-decl name='numa_node' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='is_checked' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1480'>
        <var-decl name='has_images' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='max_image_side' type-id='3160e158' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='uses_host_memory_in_place' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='register_limit_option' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='takes_null_buffers' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1888'>
        <var-decl name='thread_registers' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='emulates_gpu' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1952'>
        <var-decl name='shuffle_threads' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='shuffle_option' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='has_async_copy' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2056'>
        <var-decl name='has_f64_matrix_units' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2064'>
        <var-decl name='has_real_addresses' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='exact_division_option' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='has_half_matrix_units' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='extended_local_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='crashes_on_conditional_arguments' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_device_info' type-id='dbe47fa7' id='769293c8' />
    <typedef-decl name='ferry_device_kind' type-id='184f16f2' id='dd73faa6' />
    <typedef-decl name='ferry_warp_ops' type-id='f95b6100' id='f4325d0c' />
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eed' />
    <qualified-type-def type-id='769293c8' const='yes' id='3dfa7f38' />
    <pointer-type-def type-id='3dfa7f38' size-in-bits='64' id='a3560956' />
    <qualified-type-def type-id='a3560956' const='yes' id='4a62c2c9' />
    <pointer-type-def type-id='4a62c2c9' size-in-bits='64' id='fc78cb59' />
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427' />
    <function-decl name='ferry_list_devices_at' mangled-name='ferry_list_devices_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_list_devices_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='78c01427' />
      <return type-id='fc78cb59' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='numbers.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='320' id='36c46961'>
      <subrange length='40' type-id='f0981eeb' id='8f80b239' />
    </array-type-def>
    <type-decl name='short int' size-in-bits='16' id='95e97e5f' />
    <class-decl name='__pthread_internal_list' is-struct='yes' visibility='default' id='0e01899c' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='__pthread_mutex_s' is-struct='yes' visibility='default' id='4c734837' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='borrowed_memory' is-struct='yes' naming-typedef-id='f380a7e2' visibility='default' id='634b630d' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='box' is-struct='yes' naming-typedef-id='af5c13e5' visibility='default' id='e8e3e2aa' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='extent' is-struct='yes' naming-typedef-id='253d03a4' visibility='default' id='c3910261' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='ferry_graph' is-struct='yes' visibility='default' id='ecb75c68' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='ferry_graph_info' size-in-bits='256' is-struct='yes' visibility='default' id='af6bb695'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='recorded_launches' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='launches' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scratch_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='plan' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='graph_step' is-struct='yes' naming-typedef-id='26b8be57' visibility='default' id='de5151b2' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='host_array' is-struct='yes' naming-typedef-id='bf5e78e8' visibility='default' id='b3342f35' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='os_mutex' is-struct='yes' naming-typedef-id='186896b6' visibility='default' id='627966d3' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='pitches' is-struct='yes' naming-typedef-id='c36c3f02' visibility='default' id='5dcfc1d5' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='step_list' is-struct='yes' naming-typedef-id='b39742db' visibility='default' id='245c73a0' is-declaration-only='yes'>
      </class-decl>
    <typedef-decl name='__pthread_list_t' type-id='0e01899c' id='518fb49c' />
    <typedef-decl name='allocation_reference' type-id='068fa7f1' id='f8f8e3cc' />
    <typedef-decl name='borrowed_memory' type-id='634b630d' id='f380a7e2' />
    <typedef-decl name='box' type-id='e8e3e2aa' id='af5c13e5' />
    <typedef-decl name='command_range' type-id='068fa7f1' id='a9bce93b' />
    <typedef-decl name='extent' type-id='c3910261' id='253d03a4' />
    <typedef-decl name='failure' type-id='99d7fe49' id='17614886' />
    <typedef-decl name='ferry_graph' type-id='ecb75c68' id='a188f537' />
    <typedef-decl name='ferry_graph_info' type-id='af6bb695' id='73f1abe4' />
    <typedef-decl name='graph_step' type-id='de5151b2' id='26b8be57' />
    <typedef-decl name='host_array' type-id='b3342f35' id='bf5e78e8' />
    <typedef-decl name='milestone' type-id='068fa7f1' id='0128eb36' />
    <typedef-decl name='native_mutex' type-id='7a6844eb' id='ece9eedb' />
    <typedef-decl name='os_mutex' type-id='627966d3' id='186896b6' />
    <typedef-decl name='pitches' type-id='5dcfc1d5' id='c36c3f02' />
    <typedef-decl name='pthread_mutex_t' type-id='70681f9b' id='7a6844eb' />
    <typedef-decl name='recorded_command' type-id='068fa7f1' id='80db15ea' />
    <typedef-decl name='recording' type-id='fd7530b4' id='cf641637' />
    <typedef-decl name='step_list' type-id='245c73a0' id='b39742db' />
    <typedef-decl name='text' type-id='068fa7f1' id='a9d05d8b' />
    <typedef-decl name='uintptr_t' type-id='f0981eeb' id='e475ab95' />
    <union-decl name='pthread_mutex_t' size-in-bits='320' naming-typedef-id='7a6844eb' visibility='default' id='70681f9b'>
      <data-member access='public'>
        <var-decl name='__data' type-id='4c734837' visibility='default' />
      </data-member>
      <data-member access='public'>
        <var-decl name='__size' type-id='36c46961' visibility='default' />
      </data-member>
      <data-member access='public'>
        <var-decl name='__align' type-id='95e97e60' visibility='default' />
      </data-member>
    </union-decl>
    <pointer-type-def type-id='0e01899c' size-in-bits='64' id='4d98cd5a' />
    <pointer-type-def type-id='f380a7e2' size-in-bits='64' id='3592329d' />
    <pointer-type-def type-id='af5c13e5' size-in-bits='64' id='a0787fc8' />
    <pointer-type-def type-id='a9bce93b' size-in-bits='64' id='ff200372' />
    <pointer-type-def type-id='17614886' size-in-bits='64' id='90f63381' />
    <pointer-type-def type-id='a188f537' size-in-bits='64' id='a2d970fe' />
    <pointer-type-def type-id='26b8be57' size-in-bits='64' id='87803d40' />
    <pointer-type-def type-id='bf5e78e8' size-in-bits='64' id='301aaba5' />
    <pointer-type-def type-id='80db15ea' size-in-bits='64' id='7b4d3117' />
    <class-decl name='failure' is-struct='yes' visibility='default' is-declaration-only='yes' id='99d7fe49' />
    <function-decl name='ferry_graph_set_at' mangled-name='ferry_graph_set_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_graph_set_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='a2d970fe' />
      <parameter type-id='80f4b756' />
      <parameter type-id='962a90f7' />
      <return type-id='7c4983df' />
    </function-decl>
    <class-decl name='recording' is-struct='yes' visibility='default' is-declaration-only='yes' id='fd7530b4' />
  </abi-instr>
  <abi-instr address-size='64' path='record.c' language='LANG_C11'>
    <qualified-type-def type-id='a188f537' const='yes' id='70dc9a27' />
    <pointer-type-def type-id='70dc9a27' size-in-bits='64' id='b8468277' />
    <qualified-type-def type-id='73f1abe4' const='yes' id='89831a14' />
    <pointer-type-def type-id='89831a14' size-in-bits='64' id='b7624f9a' />
    <function-decl name='ferry_graph_begin_at' mangled-name='ferry_graph_begin_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_graph_begin_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_graph_end_at' mangled-name='ferry_graph_end_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_graph_end_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <return type-id='a2d970fe' />
    </function-decl>
    <function-decl name='ferry_graph_describe_at' mangled-name='ferry_graph_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_graph_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='b8468277' />
      <return type-id='b7624f9a' />
    </function-decl>
    <function-decl name='ferry_graph_release' mangled-name='ferry_graph_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_graph_release'>
      <parameter type-id='a2d970fe' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='replay.c' language='LANG_C11'>
    <class-decl name='failure' is-struct='yes' visibility='default' is-declaration-only='yes' id='99d7fe4a' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fadb' />
    <function-decl name='ferry_replay_at' mangled-name='ferry_replay_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_replay_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='a2d970fe' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='while.c' language='LANG_C11'>
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fadc' />
    <function-decl name='ferry_replay_while_at' mangled-name='ferry_replay_while_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_replay_while_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='a2d970fe' />
      <parameter type-id='a6798dcc' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='call.c' language='LANG_C11'>
    <class-decl name='ferry_opencl_arg' size-in-bits='256' is-struct='yes' visibility='default' id='386d7f08'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='buffer' type-id='977296f5' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='value' type-id='eaa32e2f' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65' />
    <typedef-decl name='cl_command_queue' type-id='ffab62bb' id='a3400861' />
    <typedef-decl name='cl_int' type-id='3ff5601b' id='44aa0ced' />
    <typedef-decl name='cl_mem' type-id='4878dc77' id='977296f5' />
    <typedef-decl name='ferry_opencl_arg' type-id='386d7f08' id='2dbf8e49' />
    <typedef-decl name='ferry_opencl_function' type-id='16af995d' id='b5a4ce1b' />
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b' />
    <pointer-type-def type-id='d42c2e2b' size-in-bits='64' id='ffab62bb' />
    <pointer-type-def type-id='15abe9ef' size-in-bits='64' id='4878dc77' />
    <qualified-type-def type-id='2dbf8e49' const='yes' id='14698939' />
    <pointer-type-def type-id='14698939' size-in-bits='64' id='3522c8e9' />
    <pointer-type-def type-id='b5a4ce1b' size-in-bits='64' id='84eab562' />
    <class-decl name='_cl_command_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='d42c2e2b' />
    <class-decl name='_cl_mem' is-struct='yes' visibility='default' is-declaration-only='yes' id='15abe9ef' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fadd' />
    <function-decl name='ferry_opencl_call_args_at' mangled-name='ferry_opencl_call_args_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_call_args_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='80f4b756' />
      <parameter type-id='84eab562' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='7ce4f4d7' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-type size-in-bits='64' id='16af995d'>
      <parameter type-id='a3400861' />
      <parameter type-id='3522c8e9' />
      <parameter type-id='eaa32e2f' />
      <return type-id='44aa0ced' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='handles.c' language='LANG_C11'>
    <typedef-decl name='cl_context' type-id='1dc21a5d' id='99772d97' />
    <typedef-decl name='cl_device_id' type-id='a6672b32' id='dc0b631e' />
    <pointer-type-def type-id='69ce525d' size-in-bits='64' id='1dc21a5d' />
    <pointer-type-def type-id='21769944' size-in-bits='64' id='a6672b32' />
    <class-decl name='_cl_command_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='d42c2e2c' />
    <class-decl name='_cl_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='69ce525d' />
    <class-decl name='_cl_device_id' is-struct='yes' visibility='default' is-declaration-only='yes' id='21769944' />
    <class-decl name='_cl_mem' is-struct='yes' visibility='default' is-declaration-only='yes' id='15abe9f0' />
    <function-decl name='ferry_opencl_adopt_context_at' mangled-name='ferry_opencl_adopt_context_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_adopt_context_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='99772d97' />
      <parameter type-id='dc0b631e' />
      <parameter type-id='b960eb92' />
      <return type-id='c7e30b24' />
    </function-decl>
    <function-decl name='ferry_opencl_adopt_queue_at' mangled-name='ferry_opencl_adopt_queue_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_adopt_queue_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='a3400861' />
      <return type-id='1d607f9a' />
    </function-decl>
    <function-decl name='ferry_opencl_flush_at' mangled-name='ferry_opencl_flush_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_flush_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_opencl_adopt_buffer_at' mangled-name='ferry_opencl_adopt_buffer_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_adopt_buffer_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='977296f5' />
      <return type-id='eaa32e2f' />
    </function-decl>
    <function-decl name='ferry_opencl_context_at' mangled-name='ferry_opencl_context_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_context_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='2d16847b' />
      <return type-id='99772d97' />
    </function-decl>
    <function-decl name='ferry_opencl_device_at' mangled-name='ferry_opencl_device_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_device_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='2d16847b' />
      <return type-id='dc0b631e' />
    </function-decl>
    <function-decl name='ferry_opencl_buffer_at' mangled-name='ferry_opencl_buffer_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_opencl_buffer_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='78c01427' />
      <return type-id='977296f5' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='binder.c' language='LANG_C11'>
    <enum-decl name='ferry_arg_kind' id='161c5166'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_ARG_SIGNED' value='1' />
      <enumerator name='FERRY_ARG_UNSIGNED' value='2' />
      <enumerator name='FERRY_ARG_REAL' value='3' />
      <enumerator name='FERRY_ARG_POINTER' value='4' />
      <enumerator name='FERRY_ARG_IN' value='5' />
      <enumerator name='FERRY_ARG_OUT' value='6' />
      <enumerator name='FERRY_ARG_INOUT' value='7' />
      <enumerator name='FERRY_ARG_VALUE' value='8' />
      <enumerator name='FERRY_ARG_LOCAL' value='9' />
      <enumerator name='FERRY_ARG_NULL' value='10' />
      <enumerator name='FERRY_ARG_IMAGE' value='11' />
      <enumerator name='FERRY_ARG_SAMPLER' value='12' />
    </enum-decl>
    <type-decl name='long int' size-in-bits='64' id='95e97e60' />
    <class-decl name='ferry_arg' size-in-bits='256' is-struct='yes' visibility='default' id='e17b0d00'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='891f2e4a' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='element_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='as' type-id='ac5ab595' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e60' id='0c9942d2' />
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f' />
    <typedef-decl name='ferry_arg' type-id='e17b0d00' id='962a90f7' />
    <typedef-decl name='ferry_arg_kind' type-id='161c5166' id='891f2e4a' />
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4' />
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d' />
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='ac5ab595'>
      <data-member access='public'>
        <var-decl name='signed_integer' type-id='9da381c4' visibility='default' />
      </data-member>
      <data-member access='public'>
        <var-decl name='unsigned_integer' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public'>
        <var-decl name='real' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public'>
        <var-decl name='pointer' type-id='eaa32e2f' visibility='default' />
      </data-member>
    </union-decl>
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fade' />
    <function-decl name='ferry_bind_at' mangled-name='ferry_bind_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_bind_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='962a90f7' />
      <return type-id='eaa32e2f' />
    </function-decl>
    <function-decl name='ferry_unbind_at' mangled-name='ferry_unbind_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_unbind_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='962a90f7' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='grid.c' language='LANG_C11'>
    <class-decl name='ferry_grid' size-in-bits='640' is-struct='yes' visibility='default' id='030452f4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='threads' type-id='3160e158' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='block' type-id='3160e158' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='offset' type-id='3160e158' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='dimensions' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='round_up' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='616'>
        <var-decl name='has_block' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_grid' type-id='030452f4' id='1b7e2581' />
    <function-decl name='ferry_grid_of' mangled-name='ferry_grid_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_grid_of'>
      <parameter type-id='c894953d' />
      <parameter type-id='f0981eed' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='1b7e2581' />
    </function-decl>
    <function-decl name='ferry_grid_of_blocks_xyz' mangled-name='ferry_grid_of_blocks_xyz' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_grid_of_blocks_xyz'>
      <parameter type-id='f0981eed' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='1b7e2581' />
    </function-decl>
    <function-decl name='ferry_grid_of_blocks' mangled-name='ferry_grid_of_blocks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_grid_of_blocks'>
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='1b7e2581' />
    </function-decl>
    <function-decl name='ferry_grid_with_block' mangled-name='ferry_grid_with_block' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_grid_with_block'>
      <parameter type-id='1b7e2581' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='1b7e2581' />
    </function-decl>
    <function-decl name='ferry_grid_with_offset' mangled-name='ferry_grid_with_offset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_grid_with_offset'>
      <parameter type-id='1b7e2581' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='1b7e2581' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='launch.c' language='LANG_C11'>
    <qualified-type-def type-id='962a90f7' const='yes' id='25ad5a07' />
    <pointer-type-def type-id='25ad5a07' size-in-bits='64' id='7ce4f4d7' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fadf' />
    <function-decl name='ferry_launch_args_at' mangled-name='ferry_launch_args_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_launch_args_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='23b26e31' />
      <parameter type-id='1b7e2581' />
      <parameter type-id='7ce4f4d7' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='hints.c' language='LANG_C11'>
    <enum-decl name='ferry_side' id='0b4f4b6a'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_SIDE_EITHER' value='0' />
      <enumerator name='FERRY_SIDE_HOST' value='1' />
      <enumerator name='FERRY_SIDE_DEVICE' value='2' />
    </enum-decl>
    <enum-decl name='ferry_traffic_verdict' id='5fbd8770'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_TRAFFIC_HEALTHY' value='0' />
      <enumerator name='FERRY_TRAFFIC_CAPACITY' value='1' />
      <enumerator name='FERRY_TRAFFIC_POLICY' value='2' />
    </enum-decl>
    <class-decl name='ferry_hint_options' size-in-bits='128' is-struct='yes' visibility='default' id='27d83a78'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='preferred' type-id='a1531dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='read_mostly' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='104'>
        <var-decl name='accessed_across_bus' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_residency_info' size-in-bits='192' is-struct='yes' visibility='default' id='52a9463d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='start' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='on_host' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='136'>
        <var-decl name='on_device' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_traffic' size-in-bits='448' is-struct='yes' visibility='default' id='5912cf4d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='upload_bytes' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='download_bytes' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='faults' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='evictions' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='refetched_bytes' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bounced_bytes' type-id='9c313c2d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='verdict' type-id='8f582dec' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_hint_options' type-id='27d83a78' id='cdb66535' />
    <typedef-decl name='ferry_residency_info' type-id='52a9463d' id='489443c4' />
    <typedef-decl name='ferry_side' type-id='0b4f4b6a' id='a1531dce' />
    <typedef-decl name='ferry_traffic' type-id='5912cf4d' id='e16709b6' />
    <typedef-decl name='ferry_traffic_verdict' type-id='5fbd8770' id='8f582dec' />
    <qualified-type-def type-id='cdb66535' const='yes' id='54547da5' />
    <pointer-type-def type-id='54547da5' size-in-bits='64' id='5001a81d' />
    <pointer-type-def type-id='489443c4' size-in-bits='64' id='e55b37fd' />
    <pointer-type-def type-id='e16709b6' size-in-bits='64' id='f16972bd' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae0' />
    <class-decl name='program_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='470558dd' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e3899f' />
    <function-decl name='ferry_hint_at' mangled-name='ferry_hint_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_hint_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='5001a81d' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_prefetch_at' mangled-name='ferry_prefetch_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_prefetch_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='a1531dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_residency_describe_at' mangled-name='ferry_residency_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_residency_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='e55b37fd' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_traffic_describe_at' mangled-name='ferry_traffic_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_traffic_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='f16972bd' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='host_access.c' language='LANG_C11'>
    <enum-decl name='ferry_host_use' id='4d8c07a7'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_HOST_READS' value='1' />
      <enumerator name='FERRY_HOST_WRITES' value='2' />
    </enum-decl>
    <typedef-decl name='ferry_host_use' type-id='4d8c07a7' id='82699c83' />
    <function-decl name='ferry_bring_to_host_at' mangled-name='ferry_bring_to_host_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_bring_to_host_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='82699c83' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_invalidate_at' mangled-name='ferry_invalidate_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_invalidate_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='mirror.c' language='LANG_C11'>
    <class-decl name='ferry_mirror_options' size-in-bits='320' is-struct='yes' visibility='default' id='043b8896'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='read_only' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='block_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_mirror_options' type-id='043b8896' id='8046c1e3' />
    <qualified-type-def type-id='8046c1e3' const='yes' id='3fe15013' />
    <pointer-type-def type-id='3fe15013' size-in-bits='64' id='c8b149bb' />
    <function-decl name='ferry_mirror_at' mangled-name='ferry_mirror_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mirror_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='c8b149bb' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_unmirror_at' mangled-name='ferry_unmirror_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_unmirror_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='flags.c' language='LANG_C11'>
    <typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c' />
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e' />
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae' />
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc' />
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557' />
    <function-decl name='ferry_flag_set_at' mangled-name='ferry_flag_set_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_flag_set_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='90421557' />
      <parameter type-id='8f92235e' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_flag_wait_at' mangled-name='ferry_flag_wait_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_flag_wait_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='a6798dcc' />
      <parameter type-id='8f92235e' />
      <parameter type-id='a0eb0f08' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='image.c' language='LANG_C11'>
    <enum-decl name='ferry_image_access' id='66420401'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_IMAGE_READ_WRITE' value='0' />
      <enumerator name='FERRY_IMAGE_READ_ONLY' value='1' />
      <enumerator name='FERRY_IMAGE_WRITE_ONLY' value='2' />
    </enum-decl>
    <enum-decl name='ferry_image_channels' id='a0afc963'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_IMAGE_R' value='1' />
      <enumerator name='FERRY_IMAGE_RG' value='2' />
      <enumerator name='FERRY_IMAGE_RGBA' value='3' />
      <enumerator name='FERRY_IMAGE_BGRA' value='4' />
    </enum-decl>
    <enum-decl name='ferry_pixel_type' id='09aa4944'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_PIXEL_UNORM8' value='16' />
      <enumerator name='FERRY_PIXEL_UNORM16' value='17' />
      <enumerator name='FERRY_PIXEL_SNORM8' value='18' />
      <enumerator name='FERRY_PIXEL_SNORM16' value='19' />
      <enumerator name='FERRY_PIXEL_F16' value='20' />
      <enumerator name='FERRY_PIXEL_F32' value='21' />
      <enumerator name='FERRY_PIXEL_U8' value='22' />
      <enumerator name='FERRY_PIXEL_U16' value='23' />
      <enumerator name='FERRY_PIXEL_U32' value='24' />
      <enumerator name='FERRY_PIXEL_I8' value='25' />
      <enumerator name='FERRY_PIXEL_I16' value='26' />
      <enumerator name='FERRY_PIXEL_I32' value='27' />
    </enum-decl>
    <class-decl name='ferry_image_info' size-in-bits='512' is-struct='yes' visibility='default' id='c9344c42'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='c7e30b24' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='channels' type-id='34ba1887' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='type' type-id='626b6de0' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='access' type-id='6f4deb9d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='dimensions' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='width' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='height' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='depth' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='pixel_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_image_options' size-in-bits='448' is-struct='yes' visibility='default' id='e8e93b14'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='channels' type-id='34ba1887' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='type' type-id='626b6de0' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='width' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='height' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='depth' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='buffer' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='access' type-id='6f4deb9d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_image' type-id='803502c1' id='6ca343aa' />
    <typedef-decl name='ferry_image_access' type-id='66420401' id='6f4deb9d' />
    <typedef-decl name='ferry_image_channels' type-id='a0afc963' id='34ba1887' />
    <typedef-decl name='ferry_image_info' type-id='c9344c42' id='f787c09b' />
    <typedef-decl name='ferry_image_options' type-id='e8e93b14' id='912fe80b' />
    <typedef-decl name='ferry_pixel_type' type-id='09aa4944' id='626b6de0' />
    <qualified-type-def type-id='6ca343aa' const='yes' id='96f66dda' />
    <pointer-type-def type-id='96f66dda' size-in-bits='64' id='95ef10d0' />
    <qualified-type-def type-id='f787c09b' const='yes' id='3231378b' />
    <pointer-type-def type-id='3231378b' size-in-bits='64' id='a47a9273' />
    <qualified-type-def type-id='912fe80b' const='yes' id='dc262f7b' />
    <pointer-type-def type-id='dc262f7b' size-in-bits='64' id='e11c7c83' />
    <pointer-type-def type-id='6ca343aa' size-in-bits='64' id='d7b303d9' />
    <class-decl name='ferry_image' is-struct='yes' visibility='default' is-declaration-only='yes' id='803502c1' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33022' />
    <class-decl name='program_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='470558de' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e389a0' />
    <class-decl name='stream_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='40651a7f' />
    <function-decl name='ferry_image_create_at' mangled-name='ferry_image_create_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_image_create_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='e11c7c83' />
      <return type-id='d7b303d9' />
    </function-decl>
    <function-decl name='ferry_image_free_at' mangled-name='ferry_image_free_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_image_free_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='d7b303d9' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_image_describe_at' mangled-name='ferry_image_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_image_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='95ef10d0' />
      <return type-id='a47a9273' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lookup.c' language='LANG_C11'>
    <enum-decl name='ferry_memory_kind' id='0c5f38d5'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_MEM_HOST' value='0' />
      <enumerator name='FERRY_MEM_DEVICE' value='1' />
      <enumerator name='FERRY_MEM_PINNED' value='2' />
      <enumerator name='FERRY_MEM_MAPPED' value='3' />
      <enumerator name='FERRY_MEM_MANAGED' value='4' />
      <enumerator name='FERRY_MEM_MIRRORED' value='5' />
    </enum-decl>
    <class-decl name='ferry_pointer_info' size-in-bits='256' is-struct='yes' visibility='default' id='70a87716'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='ef314ab9' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='c7e30b24' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='base' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_memory_kind' type-id='0c5f38d5' id='ef314ab9' />
    <typedef-decl name='ferry_pointer_info' type-id='70a87716' id='b240242b' />
    <pointer-type-def type-id='b240242b' size-in-bits='64' id='8047ef5c' />
    <function-decl name='ferry_pointer_describe_at' mangled-name='ferry_pointer_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_pointer_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='8047ef5c' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_pointer_origin' mangled-name='ferry_pointer_origin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_pointer_origin'>
      <parameter type-id='eaa32e2f' />
      <return type-id='eaa32e2f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='memory.c' language='LANG_C11'>
    <class-decl name='ferry_alloc_options' size-in-bits='384' is-struct='yes' visibility='default' id='1daece5c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='ef314ab9' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='block_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='host_only_writes' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='margin_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_alloc_options' type-id='1daece5c' id='30f8f77f' />
    <qualified-type-def type-id='30f8f77f' const='yes' id='c0925d2f' />
    <pointer-type-def type-id='c0925d2f' size-in-bits='64' id='2b686edf' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae1' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33023' />
    <class-decl name='program_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='470558df' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e389a1' />
    <function-decl name='ferry_alloc_at' mangled-name='ferry_alloc_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_alloc_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='ef314ab9' />
      <parameter type-id='b59d7dce' />
      <return type-id='eaa32e2f' />
    </function-decl>
    <function-decl name='ferry_alloc_with_at' mangled-name='ferry_alloc_with_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_alloc_with_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='2b686edf' />
      <return type-id='eaa32e2f' />
    </function-decl>
    <function-decl name='ferry_scratch_at' mangled-name='ferry_scratch_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_scratch_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='b59d7dce' />
      <return type-id='eaa32e2f' />
    </function-decl>
    <function-decl name='ferry_free_at' mangled-name='ferry_free_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_free_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_trim_at' mangled-name='ferry_trim_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_trim_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='build.c' language='LANG_C11'>
    <class-decl name='ferry_member' size-in-bits='384' is-struct='yes' visibility='default' id='2e04a326'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='c7e30b24' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stream' type-id='1d607f9a' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='loss' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='share' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='busy_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='waited_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_team' is-struct='yes' visibility='default' id='6de27315' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='team_member' is-struct='yes' naming-typedef-id='2a6ad0d0' visibility='default' id='f1a233bf' is-declaration-only='yes'>
      </class-decl>
    <array-type-def dimensions='1' type-id='2a6ad0d0' size-in-bits='18432' id='3bfd66e2'>
      <subrange length='16' type-id='f0981eeb' id='848d0938' />
    </array-type-def>
    <typedef-decl name='ferry_member' type-id='2e04a326' id='3cc36bf3' />
    <typedef-decl name='ferry_team' type-id='6de27315' id='2c963c7c' />
    <typedef-decl name='job_history' type-id='068fa7f1' id='8a214658' />
    <typedef-decl name='list' type-id='068fa7f1' id='7420aeb4' />
    <typedef-decl name='share_table' type-id='068fa7f1' id='b04ae7ac' />
    <typedef-decl name='step_timer' type-id='068fa7f1' id='da967128' />
    <typedef-decl name='team_member' type-id='f1a233bf' id='2a6ad0d0' />
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95' />
    <pointer-type-def type-id='f443c166' size-in-bits='64' id='d2a94aa4' />
    <pointer-type-def type-id='2c963c7c' size-in-bits='64' id='f4b4f235' />
    <class-decl name='failure' is-struct='yes' visibility='default' is-declaration-only='yes' id='99d7fe4b' />
    <class-decl name='ferry_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='a675a920' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae2' />
    <function-decl name='ferry_team_build_at' mangled-name='ferry_team_build_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_build_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f4b4f235' />
      <parameter type-id='d2a94aa4' />
      <parameter type-id='6de82b60' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='rebalance.c' language='LANG_C11'>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491' />
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261' />
    <function-decl name='ferry_team_rebalance_at' mangled-name='ferry_team_rebalance_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_rebalance_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f4b4f235' />
      <parameter type-id='a6370261' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='run.c' language='LANG_C11'>
    <class-decl name='ferry_team_run_options' size-in-bits='3776' is-struct='yes' visibility='default' id='96eb03a6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='work' type-id='5d316809' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='arrays' type-id='a0d6bfc9' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='halo' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3392'>
        <var-decl name='multiple' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='uneven' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='shares' type-id='a6370261' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='survive_loss' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='result' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='result_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3744'>
        <var-decl name='op' type-id='3d91904d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_team_run_options' type-id='96eb03a6' id='619a3b7f' />
    <qualified-type-def type-id='619a3b7f' const='yes' id='e9d09f4f' />
    <pointer-type-def type-id='e9d09f4f' size-in-bits='64' id='786aebff' />
    <function-decl name='ferry_team_run_at' mangled-name='ferry_team_run_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_run_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f4b4f235' />
      <parameter type-id='786aebff' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-type size-in-bits='64' id='6c66622d'>
      <parameter type-id='bbe9ad18' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='spread.c' language='LANG_C11'>
    <class-decl name='ferry_spread_options' size-in-bits='256' is-struct='yes' visibility='default' id='f22bf1da'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='row_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='halo' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_spread' type-id='84240b13' id='19b133be' />
    <typedef-decl name='ferry_spread_options' type-id='f22bf1da' id='b2bb0487' />
    <qualified-type-def type-id='b2bb0487' const='yes' id='dfd0af37' />
    <pointer-type-def type-id='dfd0af37' size-in-bits='64' id='7283aaa7' />
    <pointer-type-def type-id='19b133be' size-in-bits='64' id='27a3aef3' />
    <function-decl name='ferry_spread_create_at' mangled-name='ferry_spread_create_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_spread_create_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f4b4f235' />
      <parameter type-id='7283aaa7' />
      <return type-id='27a3aef3' />
    </function-decl>
    <function-decl name='ferry_spread_release' mangled-name='ferry_spread_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_spread_release'>
      <parameter type-id='27a3aef3' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_spread_write_at' mangled-name='ferry_spread_write_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_spread_write_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='27a3aef3' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_spread_read_at' mangled-name='ferry_spread_read_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_spread_read_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='27a3aef3' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
    <class-decl name='ferry_spread' is-struct='yes' visibility='default' is-declaration-only='yes' id='84240b13' />
  </abi-instr>
  <abi-instr address-size='64' path='step.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='27a3aef3' size-in-bits='768' id='6132aeb2'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc' />
    </array-type-def>
    <class-decl name='ferry_team_step_options' size-in-bits='1856' is-struct='yes' visibility='default' id='d966a6d1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='work' type-id='5d316809' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='in' type-id='6132aeb2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='out' type-id='6132aeb2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='result' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='result_type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1824'>
        <var-decl name='op' type-id='3d91904d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_team_step_options' type-id='d966a6d1' id='d92f070a' />
    <qualified-type-def type-id='d92f070a' const='yes' id='62a1859a' />
    <pointer-type-def type-id='62a1859a' size-in-bits='64' id='f4457410' />
    <function-decl name='ferry_team_step_at' mangled-name='ferry_team_step_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_step_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f4b4f235' />
      <parameter type-id='f4457410' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='team.c' language='LANG_C11'>
    <qualified-type-def type-id='3cc36bf3' const='yes' id='d1c1e423' />
    <pointer-type-def type-id='d1c1e423' size-in-bits='64' id='3d39fa2b' />
    <qualified-type-def type-id='2c963c7c' const='yes' id='c9d83a6c' />
    <pointer-type-def type-id='c9d83a6c' size-in-bits='64' id='0563bc32' />
    <qualified-type-def type-id='c7e30b24' const='yes' id='b7ce62ef' />
    <pointer-type-def type-id='b7ce62ef' size-in-bits='64' id='1ee57c1f' />
    <function-decl name='ferry_team_open_at' mangled-name='ferry_team_open_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_open_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='80f4b756' />
      <return type-id='f4b4f235' />
    </function-decl>
    <function-decl name='ferry_team_adopt_at' mangled-name='ferry_team_adopt_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_adopt_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1ee57c1f' />
      <parameter type-id='b59d7dce' />
      <return type-id='f4b4f235' />
    </function-decl>
    <function-decl name='ferry_team_close_at' mangled-name='ferry_team_close_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_close_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f4b4f235' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_team_wait_at' mangled-name='ferry_team_wait_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_wait_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f4b4f235' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_team_size' mangled-name='ferry_team_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_size'>
      <parameter type-id='0563bc32' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='ferry_team_member_at' mangled-name='ferry_team_member_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_team_member_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0563bc32' />
      <parameter type-id='b59d7dce' />
      <return type-id='3d39fa2b' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='calls.c' language='LANG_C11'>
    <enum-decl name='ferry_finding_kind' id='e24a0bcd'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_FINDING_TRANSFER_DOMINATED' value='0' />
      <enumerator name='FERRY_FINDING_WAIT_IN_LOOP' value='1' />
      <enumerator name='FERRY_FINDING_REPEATED_UPLOAD' value='2' />
      <enumerator name='FERRY_FINDING_ROUND_TRIP' value='3' />
      <enumerator name='FERRY_FINDING_TINY_COPIES' value='4' />
      <enumerator name='FERRY_FINDING_TINY_LAUNCHES' value='5' />
      <enumerator name='FERRY_FINDING_POOR_BLOCK' value='6' />
      <enumerator name='FERRY_FINDING_THRASHING' value='7' />
      <enumerator name='FERRY_FINDING_MAPPED_REREAD' value='8' />
    </enum-decl>
    <class-decl name='ferry_finding' size-in-bits='512' is-struct='yes' visibility='default' id='845531b1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='1069f4c1' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='site' type-id='817b8dde' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='problem' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='remedy' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_kernel_times' size-in-bits='320' is-struct='yes' visibility='default' id='4162f9a0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='launches' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='shortest_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='longest_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_profile' size-in-bits='1344' is-struct='yes' visibility='default' id='5992c5a1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='wall_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kernel_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='upload_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='download_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='other_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='build_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='idle_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='transfer_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='overlap_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='launches' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='uploads' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='downloads' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='upload_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='download_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='waits' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='wait_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='kernel_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='kernels' type-id='13b1af78' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='finding_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='findings' type-id='e0a2f3bf' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='report' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_finding' type-id='845531b1' id='555a7016' />
    <typedef-decl name='ferry_finding_kind' type-id='e24a0bcd' id='1069f4c1' />
    <typedef-decl name='ferry_kernel_times' type-id='4162f9a0' id='4536c085' />
    <typedef-decl name='ferry_profile' type-id='5992c5a1' id='fea0c85e' />
    <qualified-type-def type-id='555a7016' const='yes' id='19eb3406' />
    <pointer-type-def type-id='19eb3406' size-in-bits='64' id='f9432144' />
    <qualified-type-def type-id='f9432144' const='yes' id='5ecc508f' />
    <pointer-type-def type-id='5ecc508f' size-in-bits='64' id='e0a2f3bf' />
    <qualified-type-def type-id='4536c085' const='yes' id='bbdccb95' />
    <pointer-type-def type-id='bbdccb95' size-in-bits='64' id='7b94bdad' />
    <qualified-type-def type-id='7b94bdad' const='yes' id='e4511d82' />
    <pointer-type-def type-id='e4511d82' size-in-bits='64' id='13b1af78' />
    <pointer-type-def type-id='fea0c85e' size-in-bits='64' id='78f2ed29' />
    <class-decl name='device_memory' is-struct='yes' visibility='default' is-declaration-only='yes' id='ff3b9240' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33024' />
    <class-decl name='program_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='470558e0' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e389a2' />
    <class-decl name='stream_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='40651a80' />
    <function-decl name='ferry_profile_take_at' mangled-name='ferry_profile_take_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_profile_take_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='78f2ed29' />
    </function-decl>
    <function-decl name='ferry_profile_reset_at' mangled-name='ferry_profile_reset_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_profile_reset_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_range_begin_at' mangled-name='ferry_range_begin_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_range_begin_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_range_end_at' mangled-name='ferry_range_end_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_range_end_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='findings.c' language='LANG_C11'>
    <function-decl name='ferry_finding_kind_name' mangled-name='ferry_finding_kind_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_finding_kind_name'>
      <parameter type-id='1069f4c1' />
      <return type-id='80f4b756' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='summary.c' language='LANG_C11'>
    <function-decl name='ferry_profile_release' mangled-name='ferry_profile_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_profile_release'>
      <parameter type-id='78f2ed29' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='pipeline.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='962a90f7' size-in-bits='3072' id='a0d6bfc9'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc' />
    </array-type-def>
    <class-decl name='ferry_chunk' size-in-bits='512' is-struct='yes' visibility='default' id='5a358c99'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='stream' type-id='1d607f9a' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='first' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='before' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='after' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='arrays' type-id='7acd98a2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='member' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='result' type-id='eaa32e2f' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_pipeline_options' size-in-bits='3904' is-struct='yes' visibility='default' id='f2383723'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='work' type-id='5d316809' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='arrays' type-id='a0d6bfc9' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='halo' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3392'>
        <var-decl name='produce' type-id='7e376d3e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='produced_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='consume' type-id='eb0fa36c' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='consumed_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='progress' type-id='a67de42c' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='chunk' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='multiple' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3840'>
        <var-decl name='depth' type-id='f0981eed' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_chunk' type-id='5a358c99' id='b300a412' />
    <typedef-decl name='ferry_pipeline_options' type-id='f2383723' id='11adbada' />
    <typedef-decl name='ferry_work' type-id='6c66622d' id='914b50f0' />
    <qualified-type-def type-id='b300a412' const='yes' id='4b162da2' />
    <pointer-type-def type-id='4b162da2' size-in-bits='64' id='bbe9ad18' />
    <qualified-type-def type-id='11adbada' const='yes' id='adb0192a' />
    <pointer-type-def type-id='adb0192a' size-in-bits='64' id='6c375b00' />
    <pointer-type-def type-id='914b50f0' size-in-bits='64' id='5d316809' />
    <pointer-type-def type-id='d8051cea' size-in-bits='64' id='a67de42c' />
    <pointer-type-def type-id='2dac2ac4' size-in-bits='64' id='7e376d3e' />
    <pointer-type-def type-id='226cd20a' size-in-bits='64' id='eb0fa36c' />
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c' />
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae3' />
    <function-decl name='ferry_pipeline_at' mangled-name='ferry_pipeline_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_pipeline_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='6c375b00' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-type size-in-bits='64' id='d8051cea'>
      <parameter type-id='b59d7dce' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-type>
    <function-type size-in-bits='64' id='2dac2ac4'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='78c01427' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-type>
    <function-type size-in-bits='64' id='226cd20a'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='kernel.c' language='LANG_C11'>
    <enum-decl name='ferry_parameter_kind' id='28130bff'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_PARAMETER_VALUE' value='0' />
      <enumerator name='FERRY_PARAMETER_GLOBAL' value='1' />
      <enumerator name='FERRY_PARAMETER_CONSTANT' value='2' />
      <enumerator name='FERRY_PARAMETER_LOCAL' value='3' />
      <enumerator name='FERRY_PARAMETER_OPAQUE' value='4' />
      <enumerator name='FERRY_PARAMETER_IMAGE' value='5' />
      <enumerator name='FERRY_PARAMETER_SAMPLER' value='6' />
    </enum-decl>
    <class-decl name='ferry_kernel_info' size-in-bits='576' is-struct='yes' visibility='default' id='56edf7ca'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='parameter_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parameters' type-id='b6cd0ed1' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_block_threads' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='block_multiple' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='required_block' type-id='3160e158' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='local_memory_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_parameter' size-in-bits='512' is-struct='yes' visibility='default' id='2322349b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='declaration' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kind' type-id='a6956bfb' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='lanes' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='read_only' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='write_only' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='image_dimensions' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='either_sign' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='row_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_kernel' type-id='c5f11079' id='76dce908' />
    <typedef-decl name='ferry_kernel_info' type-id='56edf7ca' id='7d269af5' />
    <typedef-decl name='ferry_parameter' type-id='2322349b' id='e89792c0' />
    <typedef-decl name='ferry_parameter_kind' type-id='28130bff' id='a6956bfb' />
    <typedef-decl name='ferry_program' type-id='a675a921' id='d3230b5b' />
    <qualified-type-def type-id='76dce908' const='yes' id='9fb5a938' />
    <pointer-type-def type-id='9fb5a938' size-in-bits='64' id='7cf92756' />
    <qualified-type-def type-id='7d269af5' const='yes' id='fc8bd965' />
    <pointer-type-def type-id='fc8bd965' size-in-bits='64' id='df27175d' />
    <qualified-type-def type-id='e89792c0' const='yes' id='39cb03f0' />
    <pointer-type-def type-id='39cb03f0' size-in-bits='64' id='d497102e' />
    <qualified-type-def type-id='d497102e' const='yes' id='72737ca1' />
    <pointer-type-def type-id='72737ca1' size-in-bits='64' id='b6cd0ed1' />
    <pointer-type-def type-id='76dce908' size-in-bits='64' id='23b26e31' />
    <pointer-type-def type-id='d3230b5b' size-in-bits='64' id='f443c166' />
    <class-decl name='ferry_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='a675a921' />
    <function-decl name='ferry_kernel_get_at' mangled-name='ferry_kernel_get_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_kernel_get_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f443c166' />
      <parameter type-id='80f4b756' />
      <return type-id='23b26e31' />
    </function-decl>
    <function-decl name='ferry_kernel_describe_at' mangled-name='ferry_kernel_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_kernel_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='7cf92756' />
      <return type-id='df27175d' />
    </function-decl>
    <class-decl name='ferry_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='c5f11079' />
  </abi-instr>
  <abi-instr address-size='64' path='pack.c' language='LANG_C11'>
    <class-decl name='ferry_bundle' size-in-bits='320' is-struct='yes' visibility='default' id='efeb4a04'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='binary' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='binary_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='paths' type-id='13956559' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='path_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='log' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_bundle' type-id='efeb4a04' id='9ea44235' />
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9' />
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559' />
    <pointer-type-def type-id='9ea44235' size-in-bits='64' id='c5d17ac2' />
    <function-decl name='ferry_bundle_create_at' mangled-name='ferry_bundle_create_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_bundle_create_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='80f4b756' />
      <parameter type-id='80f4b756' />
      <return type-id='c5d17ac2' />
    </function-decl>
    <function-decl name='ferry_bundle_release' mangled-name='ferry_bundle_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_bundle_release'>
      <parameter type-id='c5d17ac2' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='program.c' language='LANG_C11'>
    <class-decl name='ferry_build_options' size-in-bits='576' is-struct='yes' visibility='default' id='e9fa7d59'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='path' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='text' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='options' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='headers' type-id='40719d5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='header_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='binary' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='binary_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_header' size-in-bits='128' is-struct='yes' visibility='default' id='c70f9331'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_program_info' size-in-bits='384' is-struct='yes' visibility='default' id='115b5f5d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='log' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='from_cache' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kernel_count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='kernels' type-id='163485ac' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='tuned_options' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_build_options' type-id='e9fa7d59' id='873cdd3a' />
    <typedef-decl name='ferry_header' type-id='c70f9331' id='f9d8c390' />
    <typedef-decl name='ferry_program_info' type-id='115b5f5d' id='26c8ad30' />
    <qualified-type-def type-id='873cdd3a' const='yes' id='8597c30a' />
    <pointer-type-def type-id='8597c30a' size-in-bits='64' id='6de82b60' />
    <qualified-type-def type-id='f9d8c390' const='yes' id='8ddf3fc0' />
    <pointer-type-def type-id='8ddf3fc0' size-in-bits='64' id='40719d5e' />
    <qualified-type-def type-id='d3230b5b' const='yes' id='6e13d7ab' />
    <pointer-type-def type-id='6e13d7ab' size-in-bits='64' id='ca3c4013' />
    <qualified-type-def type-id='26c8ad30' const='yes' id='5a7dac00' />
    <pointer-type-def type-id='5a7dac00' size-in-bits='64' id='9dd6061e' />
    <qualified-type-def type-id='23b26e31' const='yes' id='761e9f0e' />
    <pointer-type-def type-id='761e9f0e' size-in-bits='64' id='163485ac' />
    <class-decl name='device_memory' is-struct='yes' visibility='default' is-declaration-only='yes' id='ff3b9241' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33025' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e389a3' />
    <function-decl name='ferry_build_at' mangled-name='ferry_build_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_build_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='6de82b60' />
      <return type-id='f443c166' />
    </function-decl>
    <function-decl name='ferry_build_file_at' mangled-name='ferry_build_file_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_build_file_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <parameter type-id='80f4b756' />
      <return type-id='f443c166' />
    </function-decl>
    <function-decl name='ferry_build_text_at' mangled-name='ferry_build_text_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_build_text_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <parameter type-id='80f4b756' />
      <return type-id='f443c166' />
    </function-decl>
    <function-decl name='ferry_program_release' mangled-name='ferry_program_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_program_release'>
      <parameter type-id='f443c166' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_program_describe_at' mangled-name='ferry_program_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_program_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='ca3c4013' />
      <return type-id='9dd6061e' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='remember.c' language='LANG_C11'>
    <function-decl name='ferry_remember_at' mangled-name='ferry_remember_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_remember_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_can_remember' mangled-name='ferry_can_remember' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_can_remember'>
      <parameter type-id='c7e30b24' />
      <return type-id='c894953d' />
    </function-decl>
    <function-decl name='ferry_recall_at' mangled-name='ferry_recall_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_recall_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='78c01427' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='bindings.c' language='LANG_C11'>
    <enum-decl name='ferry_input_kind' id='6710f96a'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_INPUT_NONE' value='0' />
      <enumerator name='FERRY_INPUT_ARRAY' value='1' />
      <enumerator name='FERRY_INPUT_SCALAR' value='2' />
      <enumerator name='FERRY_INPUT_SCALAR_FROM' value='3' />
      <enumerator name='FERRY_INPUT_TABLE' value='4' />
      <enumerator name='FERRY_INPUT_PADDED' value='5' />
      <enumerator name='FERRY_INPUT_STRIDED' value='6' />
    </enum-decl>
    <enum-decl name='ferry_output_kind' id='46d2f133'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_OUTPUT_NONE' value='0' />
      <enumerator name='FERRY_OUTPUT_ARRAY' value='1' />
      <enumerator name='FERRY_OUTPUT_SUM' value='2' />
      <enumerator name='FERRY_OUTPUT_MIN' value='3' />
      <enumerator name='FERRY_OUTPUT_MAX' value='4' />
    </enum-decl>
    <class-decl name='ferry_input' size-in-bits='384' is-struct='yes' visibility='default' id='1400e3d8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='e637e65e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='962a90f7' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_output' size-in-bits='192' is-struct='yes' visibility='default' id='f400dbb9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='880efa4f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='type' type-id='fd9c287d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pointer' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='expression' type-id='80f4b756' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_input' type-id='1400e3d8' id='3603660b' />
    <typedef-decl name='ferry_input_kind' type-id='6710f96a' id='e637e65e' />
    <typedef-decl name='ferry_output' type-id='f400dbb9' id='5c7377f4' />
    <typedef-decl name='ferry_output_kind' type-id='46d2f133' id='880efa4f' />
    <qualified-type-def type-id='48b5725f' volatile='yes' id='b0b3cbf9' />
    <pointer-type-def type-id='b0b3cbf9' size-in-bits='64' id='fe09dd29' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae4' />
    <function-decl name='ferry_arg_memory' mangled-name='ferry_arg_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_arg_memory'>
      <parameter type-id='891f2e4a' />
      <parameter type-id='fe09dd29' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='962a90f7' />
    </function-decl>
    <function-decl name='ferry_arg_signed' mangled-name='ferry_arg_signed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_arg_signed'>
      <parameter type-id='9da381c4' />
      <return type-id='962a90f7' />
    </function-decl>
    <function-decl name='ferry_arg_unsigned' mangled-name='ferry_arg_unsigned' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_arg_unsigned'>
      <parameter type-id='9c313c2d' />
      <return type-id='962a90f7' />
    </function-decl>
    <function-decl name='ferry_arg_real' mangled-name='ferry_arg_real' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_arg_real'>
      <parameter type-id='a0eb0f08' />
      <return type-id='962a90f7' />
    </function-decl>
    <function-decl name='ferry_site_of' mangled-name='ferry_site_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_site_of'>
      <parameter type-id='80f4b756' />
      <parameter type-id='95e97e5e' />
      <return type-id='817b8dde' />
    </function-decl>
    <function-decl name='ferry_output_of' mangled-name='ferry_output_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_output_of'>
      <parameter type-id='880efa4f' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='80f4b756' />
      <return type-id='5c7377f4' />
    </function-decl>
    <function-decl name='ferry_sampler' mangled-name='ferry_sampler' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_sampler'>
      <parameter type-id='f0981eed' />
      <return type-id='962a90f7' />
    </function-decl>
    <function-decl name='ferry_input_of' mangled-name='ferry_input_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_input_of'>
      <parameter type-id='80f4b756' />
      <parameter type-id='e637e65e' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='962a90f7' />
      <return type-id='3603660b' />
    </function-decl>
    <function-decl name='ferry_set_error_text_at' mangled-name='ferry_set_error_text_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_set_error_text_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='7c4983df' />
      <parameter type-id='80f4b756' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_fail_text_at' mangled-name='ferry_fail_text_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_fail_text_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='7c4983df' />
      <parameter type-id='80f4b756' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_constant' mangled-name='ferry_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_constant'>
      <parameter type-id='80f4b756' />
      <return type-id='9c313c2d' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='functions.c' language='LANG_C11'>
    <class-decl name='ferry_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='74010dec' />
    <class-decl name='ferry_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='c5f1107a' />
    <class-decl name='ferry_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='a675a922' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae5' />
    <function-decl name='ferry_open' mangled-name='ferry_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_open'>
      <parameter type-id='80f4b756' />
      <return type-id='c7e30b24' />
    </function-decl>
    <function-decl name='ferry_device_wait' mangled-name='ferry_device_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_device_wait'>
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_close' mangled-name='ferry_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_close'>
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_default_stream' mangled-name='ferry_default_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_default_stream'>
      <parameter type-id='c7e30b24' />
      <return type-id='1d607f9a' />
    </function-decl>
    <function-decl name='ferry_stream_create' mangled-name='ferry_stream_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_stream_create'>
      <parameter type-id='c7e30b24' />
      <return type-id='1d607f9a' />
    </function-decl>
    <function-decl name='ferry_wait' mangled-name='ferry_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_wait'>
      <parameter type-id='1d607f9a' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_wait_for' mangled-name='ferry_wait_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_wait_for'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='a0eb0f08' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_call' mangled-name='ferry_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_call'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='c5dbed3a' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_record' mangled-name='ferry_record' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_record'>
      <parameter type-id='1d607f9a' />
      <return type-id='71ba73aa' />
    </function-decl>
    <function-decl name='ferry_after' mangled-name='ferry_after' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_after'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='71ba73aa' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_event_wait' mangled-name='ferry_event_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_event_wait'>
      <parameter type-id='71ba73aa' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_event_wait_for' mangled-name='ferry_event_wait_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_event_wait_for'>
      <parameter type-id='71ba73aa' />
      <parameter type-id='a0eb0f08' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_alloc' mangled-name='ferry_alloc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_alloc'>
      <parameter type-id='c7e30b24' />
      <parameter type-id='ef314ab9' />
      <parameter type-id='b59d7dce' />
      <return type-id='eaa32e2f' />
    </function-decl>
    <function-decl name='ferry_free' mangled-name='ferry_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_free'>
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_copy' mangled-name='ferry_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_copy_wait' mangled-name='ferry_copy_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy_wait'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_build_file' mangled-name='ferry_build_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_build_file'>
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <parameter type-id='80f4b756' />
      <return type-id='f443c166' />
    </function-decl>
    <function-decl name='ferry_build_text' mangled-name='ferry_build_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_build_text'>
      <parameter type-id='c7e30b24' />
      <parameter type-id='80f4b756' />
      <parameter type-id='80f4b756' />
      <return type-id='f443c166' />
    </function-decl>
    <function-decl name='ferry_kernel_get' mangled-name='ferry_kernel_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_kernel_get'>
      <parameter type-id='f443c166' />
      <parameter type-id='80f4b756' />
      <return type-id='23b26e31' />
    </function-decl>
    <function-decl name='ferry_launch_args' mangled-name='ferry_launch_args' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_launch_args'>
      <parameter type-id='1d607f9a' />
      <parameter type-id='23b26e31' />
      <parameter type-id='1b7e2581' />
      <parameter type-id='7ce4f4d7' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-type size-in-bits='64' id='7b5a7eb8'>
      <parameter type-id='eaa32e2f' name='pointer' />
      <return type-id='7c4983df' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='runtime.c' language='LANG_C11'>
    <enum-decl name='ferry_profile_mode' id='d534da90'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_PROFILE_OFF' value='0' />
      <enumerator name='FERRY_PROFILE_REPORT' value='1' />
      <enumerator name='FERRY_PROFILE_QUIET' value='2' />
    </enum-decl>
    <class-decl name='ferry_memory_usage' size-in-bits='448' is-struct='yes' visibility='default' id='0bcfbd0f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='budget' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='in_use' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='evictable' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='available' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pooled' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='pinned' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='staging' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_open_options' size-in-bits='640' is-struct='yes' visibility='default' id='cf87e709'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='selector' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cache_dir' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='memory_limit' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='discrete' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='portable_limits' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='copy_threads' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='first_compute_unit' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='compute_units' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='shared_context' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='392'>
        <var-decl name='explicit_access' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='check' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='trace' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='profile' type-id='bfc6135c' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='real_addresses' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_memory_usage' type-id='0bcfbd0f' id='efb02992' />
    <typedef-decl name='ferry_open_options' type-id='cf87e709' id='e91ac19c' />
    <typedef-decl name='ferry_profile_mode' type-id='d534da90' id='bfc6135c' />
    <qualified-type-def type-id='e91ac19c' const='yes' id='c339694c' />
    <pointer-type-def type-id='c339694c' size-in-bits='64' id='b960eb92' />
    <pointer-type-def type-id='efb02992' size-in-bits='64' id='7cedc2c7' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33026' />
    <function-decl name='ferry_open_with_at' mangled-name='ferry_open_with_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_open_with_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='b960eb92' />
      <return type-id='c7e30b24' />
    </function-decl>
    <function-decl name='ferry_open_at' mangled-name='ferry_open_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_open_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='80f4b756' />
      <return type-id='c7e30b24' />
    </function-decl>
    <function-decl name='ferry_close_at' mangled-name='ferry_close_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_close_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_memory_describe_at' mangled-name='ferry_memory_describe_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_memory_describe_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='7cedc2c7' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='states.c' language='LANG_C11'>
    <class-decl name='ferry_state_type' size-in-bits='128' is-struct='yes' visibility='default' id='f8752792'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='create' type-id='8a645eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='destroy' type-id='b7f9d8e6' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_state_type' type-id='f8752792' id='6beb5b43' />
    <qualified-type-def type-id='6beb5b43' const='yes' id='a41d2533' />
    <pointer-type-def type-id='a41d2533' size-in-bits='64' id='72e1665b' />
    <pointer-type-def type-id='aab63e91' size-in-bits='64' id='8a645eed' />
    <function-decl name='ferry_device_state_at' mangled-name='ferry_device_state_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_device_state_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='72e1665b' />
      <return type-id='eaa32e2f' />
    </function-decl>
    <function-type size-in-bits='64' id='aab63e91'>
      <parameter type-id='c7e30b24' />
      <return type-id='eaa32e2f' />
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f' />
      <return type-id='48b5725f' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='branch.c' language='LANG_C11'>
    <typedef-decl name='ferry_stream' type-id='c836fae6' id='2475d455' />
    <pointer-type-def type-id='2475d455' size-in-bits='64' id='1d607f9a' />
    <function-decl name='ferry_stream_branch_at' mangled-name='ferry_stream_branch_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_stream_branch_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <return type-id='1d607f9a' />
    </function-decl>
    <function-decl name='ferry_stream_join_at' mangled-name='ferry_stream_join_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_stream_join_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <return type-id='7c4983df' />
    </function-decl>
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae6' />
  </abi-instr>
  <abi-instr address-size='64' path='call.c' language='LANG_C11'>
    <pointer-type-def type-id='7b5a7eb8' size-in-bits='64' id='c5dbed3a' />
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6' />
    <function-decl name='ferry_call_at' mangled-name='ferry_call_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_call_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='c5dbed3a' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_defer_at' mangled-name='ferry_defer_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_defer_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='b7f9d8e6' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='event.c' language='LANG_C11'>
    <typedef-decl name='ferry_event' type-id='74010ded' id='6b3f898f' />
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286' />
    <pointer-type-def type-id='6b3f898f' size-in-bits='64' id='71ba73aa' />
    <class-decl name='ferry_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='74010ded' />
    <function-decl name='ferry_record_at' mangled-name='ferry_record_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_record_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <return type-id='71ba73aa' />
    </function-decl>
    <function-decl name='ferry_event_release' mangled-name='ferry_event_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_event_release'>
      <parameter type-id='71ba73aa' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_after_at' mangled-name='ferry_after_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_after_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='71ba73aa' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_event_wait_at' mangled-name='ferry_event_wait_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_event_wait_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='71ba73aa' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_event_wait_for_at' mangled-name='ferry_event_wait_for_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_event_wait_for_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='71ba73aa' />
      <parameter type-id='a0eb0f08' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_elapsed_at' mangled-name='ferry_elapsed_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_elapsed_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='71ba73aa' />
      <parameter type-id='71ba73aa' />
      <parameter type-id='7408d286' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='failure.c' language='LANG_C11'>
    <function-decl name='ferry_fail_at' mangled-name='ferry_fail_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_fail_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='7c4983df' />
      <parameter type-id='80f4b756' />
      <parameter is-variadic='yes' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='recording.c' language='LANG_C11'>
    <qualified-type-def type-id='2475d455' const='yes' id='7acacac5' />
    <pointer-type-def type-id='7acacac5' size-in-bits='64' id='3c3d763d' />
    <function-decl name='ferry_is_recording' mangled-name='ferry_is_recording' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_is_recording'>
      <parameter type-id='3c3d763d' />
      <return type-id='c894953d' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='streams.c' language='LANG_C11'>
    <pointer-type-def type-id='8319e363' size-in-bits='64' id='c7e30b24' />
    <class-decl name='device_memory' is-struct='yes' visibility='default' is-declaration-only='yes' id='ff3b9242' />
    <class-decl name='listener' is-struct='yes' visibility='default' is-declaration-only='yes' id='ef77b6ca' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33027' />
    <class-decl name='program_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='470558e1' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e389a4' />
    <function-decl name='ferry_stream_create_at' mangled-name='ferry_stream_create_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_stream_create_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='1d607f9a' />
    </function-decl>
    <function-decl name='ferry_stream_release' mangled-name='ferry_stream_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_stream_release'>
      <parameter type-id='1d607f9a' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_default_stream_at' mangled-name='ferry_default_stream_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_default_stream_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='1d607f9a' />
    </function-decl>
    <function-decl name='ferry_stream_device_at' mangled-name='ferry_stream_device_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_stream_device_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='3c3d763d' />
      <return type-id='c7e30b24' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='wait.c' language='LANG_C11'>
    <class-decl name='device_memory' is-struct='yes' visibility='default' is-declaration-only='yes' id='ff3b9243' />
    <class-decl name='managed_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='54a33028' />
    <class-decl name='program_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='470558e2' />
    <class-decl name='staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='26e389a5' />
    <function-decl name='ferry_wait_at' mangled-name='ferry_wait_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_wait_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_wait_for_at' mangled-name='ferry_wait_for_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_wait_for_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='a0eb0f08' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_device_wait_at' mangled-name='ferry_device_wait_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_device_wait_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='copy.c' language='LANG_C11'>
    <enum-decl name='ferry_route' id='3e273fd2'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_ROUTE_NONE' value='0' />
      <enumerator name='FERRY_ROUTE_HOST' value='1' />
      <enumerator name='FERRY_ROUTE_ON_DEVICE' value='2' />
      <enumerator name='FERRY_ROUTE_DIRECT' value='3' />
      <enumerator name='FERRY_ROUTE_STAGED' value='4' />
      <enumerator name='FERRY_ROUTE_PEER_MAPPED' value='5' />
      <enumerator name='FERRY_ROUTE_PEER_DIRECT' value='6' />
      <enumerator name='FERRY_ROUTE_PEER_MIGRATED' value='7' />
      <enumerator name='FERRY_ROUTE_PEER_STAGED' value='8' />
    </enum-decl>
    <class-decl name='ferry_copy_strided_options' size-in-bits='640' is-struct='yes' visibility='default' id='b3f58524'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='to' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='from' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='row_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='slices' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='to_row_pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='to_slice_pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='from_row_pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='from_slice_pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_copy_strided_options' type-id='b3f58524' id='be0787e5' />
    <typedef-decl name='ferry_route' type-id='3e273fd2' id='1d8938ee' />
    <qualified-type-def type-id='be0787e5' const='yes' id='0f9b5475' />
    <pointer-type-def type-id='0f9b5475' size-in-bits='64' id='f085d18d' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae7' />
    <function-decl name='ferry_copy_at' mangled-name='ferry_copy_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_copy_wait_at' mangled-name='ferry_copy_wait_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy_wait_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_copy_strided_at' mangled-name='ferry_copy_strided_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy_strided_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='f085d18d' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_copy_strided_route_at' mangled-name='ferry_copy_strided_route_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy_strided_route_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f085d18d' />
      <return type-id='1d8938ee' />
    </function-decl>
    <function-decl name='ferry_copy_route_at' mangled-name='ferry_copy_route_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy_route_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='1d8938ee' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='fill.c' language='LANG_C11'>
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae8' />
    <function-decl name='ferry_fill_at' mangled-name='ferry_fill_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_fill_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='pixel_copy.c' language='LANG_C11'>
    <class-decl name='ferry_copy_pixels_options' size-in-bits='896' is-struct='yes' visibility='default' id='2b343a4e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='to' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='from' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='width' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='height' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='depth' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='to_x' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='to_y' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='to_z' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='from_x' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='from_y' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='from_z' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='row_pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='slice_pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_copy_pixels_options' type-id='2b343a4e' id='a5bcfcb5' />
    <qualified-type-def type-id='a5bcfcb5' const='yes' id='a835bc25' />
    <pointer-type-def type-id='a835bc25' size-in-bits='64' id='db970b9d' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836fae9' />
    <function-decl name='ferry_copy_pixels_at' mangled-name='ferry_copy_pixels_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_copy_pixels_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='db970b9d' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='route.c' language='LANG_C11'>
    <function-decl name='ferry_route_name' mangled-name='ferry_route_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_route_name'>
      <parameter type-id='1d8938ee' />
      <return type-id='80f4b756' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='kernel.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='6144' id='261869bc'>
      <subrange length='768' type-id='f0981eeb' id='61a7fc14' />
    </array-type-def>
    <array-type-def dimensions='1' type-id='80f4b756' size-in-bits='512' id='31fa0500'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1' />
    </array-type-def>
    <enum-decl name='ferry_trial_verdict' id='8e2863f1'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_TRIAL_TIMED' value='0' />
      <enumerator name='FERRY_TRIAL_WRONG' value='1' />
      <enumerator name='FERRY_TRIAL_NOT_BUILT' value='2' />
      <enumerator name='FERRY_TRIAL_REFUSED' value='3' />
    </enum-decl>
    <array-type-def dimensions='1' type-id='962a90f7' size-in-bits='16384' id='5b169f72'>
      <subrange length='64' type-id='f0981eeb' id='b10be967' />
    </array-type-def>
    <class-decl name='ferry_trial' size-in-bits='6656' is-struct='yes' visibility='default' id='07232898'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='number' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='variant' type-id='b738c416' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6464'>
        <var-decl name='verdict' type-id='83b086f5' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6528'>
        <var-decl name='reason' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6592'>
        <var-decl name='leads' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_tune_options' size-in-bits='17344' is-struct='yes' visibility='default' id='ead3ef93'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='args' type-id='5b169f72' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='16448'>
        <var-decl name='parameters' type-id='31fa0500' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='16960'>
        <var-decl name='limit_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='17024'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='17088'>
        <var-decl name='absolute_tolerance' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='17152'>
        <var-decl name='dry_run' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='17216'>
        <var-decl name='progress' type-id='40ffad4e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='17280'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_tune_result' size-in-bits='6656' is-struct='yes' visibility='default' id='69a03ffe'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='winner' type-id='b738c416' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6400'>
        <var-decl name='default_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6464'>
        <var-decl name='tried' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6528'>
        <var-decl name='rejected' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6592'>
        <var-decl name='complete' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_variant' size-in-bits='6400' is-struct='yes' visibility='default' id='33413325'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='settings' type-id='261869bc' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6144'>
        <var-decl name='block' type-id='3160e158' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='6336'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_trial' type-id='07232898' id='c5dfde03' />
    <typedef-decl name='ferry_trial_verdict' type-id='8e2863f1' id='83b086f5' />
    <typedef-decl name='ferry_tune_options' type-id='ead3ef93' id='54a11caa' />
    <typedef-decl name='ferry_tune_progress' type-id='68d77e86' id='779039ff' />
    <typedef-decl name='ferry_tune_result' type-id='69a03ffe' id='00e259ed' />
    <typedef-decl name='ferry_variant' type-id='33413325' id='b738c416' />
    <qualified-type-def type-id='c5dfde03' const='yes' id='a11d31b3' />
    <pointer-type-def type-id='a11d31b3' size-in-bits='64' id='39f513db' />
    <qualified-type-def type-id='54a11caa' const='yes' id='e925507a' />
    <pointer-type-def type-id='e925507a' size-in-bits='64' id='55bd6df0' />
    <pointer-type-def type-id='779039ff' size-in-bits='64' id='40ffad4e' />
    <pointer-type-def type-id='00e259ed' size-in-bits='64' id='0571ac94' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836faea' />
    <function-decl name='ferry_tune_at' mangled-name='ferry_tune_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_tune_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='23b26e31' />
      <parameter type-id='1b7e2581' />
      <parameter type-id='0571ac94' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='55bd6df0' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_forget_tuning_at' mangled-name='ferry_forget_tuning_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_forget_tuning_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='f443c166' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-type size-in-bits='64' id='68d77e86'>
      <parameter type-id='39f513db' />
      <parameter type-id='eaa32e2f' />
      <return type-id='7c4983df' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='library.c' language='LANG_C11'>
    <class-decl name='ferry_tune_library_options' size-in-bits='448' is-struct='yes' visibility='default' id='dba925eb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='algorithm' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='limit_seconds' type-id='a0eb0f08' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dry_run' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='forget' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='progress' type-id='40ffad4e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_tune_library_options' type-id='dba925eb' id='1fe3491e' />
    <qualified-type-def type-id='1fe3491e' const='yes' id='4de603ee' />
    <pointer-type-def type-id='4de603ee' size-in-bits='64' id='6517ed8c' />
    <function-decl name='ferry_tunable_algorithm' mangled-name='ferry_tunable_algorithm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_tunable_algorithm'>
      <parameter type-id='b59d7dce' />
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_tune_library_at' mangled-name='ferry_tune_library_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_tune_library_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <parameter type-id='0571ac94' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='6517ed8c' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
</abi-corpus>
