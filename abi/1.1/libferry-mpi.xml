<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libferry-mpi.so.1'>
  <elf-function-symbols>
    <elf-symbol name='ferry_mpi_all_reduce_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_device_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_exchange_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_exchange_halos_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_join_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_leave_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_max_tag' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_rank_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_receive_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_require_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_send_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_mpi_size_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
  </elf-function-symbols>
  <abi-instr address-size='64' path='all_reduce.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d' />
    <enum-decl name='ferry_operator' id='c3da9e29'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_OP_SUM' value='0' />
      <enumerator name='FERRY_OP_MIN' value='1' />
      <enumerator name='FERRY_OP_MAX' value='2' />
    </enum-decl>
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
    <type-decl name='int' size-in-bits='32' id='95e97e5e' />
    <class-decl name='ferry_site' size-in-bits='128' is-struct='yes' visibility='default' id='5266d80f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='file' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='line' type-id='95e97e5e' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_cluster' type-id='eba28b2e' id='6fbd3fbd' />
    <typedef-decl name='ferry_operator' type-id='c3da9e29' id='3d91904d' />
    <typedef-decl name='ferry_site' type-id='5266d80f' id='817b8dde' />
    <typedef-decl name='ferry_stream' type-id='c836facc' id='2475d455' />
    <typedef-decl name='ferry_type' type-id='fc40b289' id='fd9c287d' />
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce' />
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee' />
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb' />
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938' />
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756' />
    <pointer-type-def type-id='6fbd3fbd' size-in-bits='64' id='0b5a7504' />
    <pointer-type-def type-id='2475d455' size-in-bits='64' id='1d607f9a' />
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836facc' />
    <type-decl name='void' id='48b5725f' />
    <function-decl name='ferry_mpi_all_reduce_at' mangled-name='ferry_mpi_all_reduce_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_all_reduce_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0b5a7504' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='3d91904d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='48b5725f' />
    </function-decl>
    <class-decl name='ferry_cluster' is-struct='yes' visibility='default' is-declaration-only='yes' id='eba28b2e' />
  </abi-instr>
  <abi-instr address-size='64' path='cluster.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d' />
    <type-decl name='double' size-in-bits='64' id='a0eb0f08' />
    <enum-decl name='ferry_profile_mode' id='d534da90'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='FERRY_PROFILE_OFF' value='0' />
      <enumerator name='FERRY_PROFILE_REPORT' value='1' />
      <enumerator name='FERRY_PROFILE_QUIET' value='2' />
    </enum-decl>
    <class-decl name='ferry_mpi_options' size-in-bits='256' is-struct='yes' visibility='default' id='68e97675'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='b960eb92' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='chunk_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='timeout_seconds' type-id='a0eb0f08' visibility='default' />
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
        <var-decl name='copy_threads' type-id='f0981eec' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='first_compute_unit' type-id='f0981eec' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='compute_units' type-id='f0981eec' visibility='default' />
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
    <typedef-decl name='MPI_Comm' type-id='ede5c707' id='0013bf71' />
    <typedef-decl name='ferry_device' type-id='690c921e' id='8319e363' />
    <typedef-decl name='ferry_mpi_options' type-id='68e97675' id='0a74f1ba' />
    <typedef-decl name='ferry_open_options' type-id='cf87e709' id='e91ac19c' />
    <typedef-decl name='ferry_profile_mode' type-id='d534da90' id='bfc6135c' />
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec' />
    <qualified-type-def type-id='6fbd3fbd' const='yes' id='490a882d' />
    <pointer-type-def type-id='490a882d' size-in-bits='64' id='02942305' />
    <qualified-type-def type-id='0a74f1ba' const='yes' id='a935c5ca' />
    <pointer-type-def type-id='a935c5ca' size-in-bits='64' id='3fa67fa0' />
    <qualified-type-def type-id='e91ac19c' const='yes' id='c339694c' />
    <pointer-type-def type-id='c339694c' size-in-bits='64' id='b960eb92' />
    <pointer-type-def type-id='8319e363' size-in-bits='64' id='c7e30b24' />
    <pointer-type-def type-id='7f6f351f' size-in-bits='64' id='ede5c707' />
    <class-decl name='ferry_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='690c921e' />
    <class-decl name='ompi_communicator_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6f351f' />
    <function-decl name='ferry_mpi_join_at' mangled-name='ferry_mpi_join_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_join_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0013bf71' />
      <parameter type-id='3fa67fa0' />
      <return type-id='0b5a7504' />
    </function-decl>
    <function-decl name='ferry_mpi_leave_at' mangled-name='ferry_mpi_leave_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_leave_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0b5a7504' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_mpi_device_at' mangled-name='ferry_mpi_device_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_device_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='02942305' />
      <return type-id='c7e30b24' />
    </function-decl>
    <function-decl name='ferry_mpi_rank_at' mangled-name='ferry_mpi_rank_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_rank_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='02942305' />
      <return type-id='95e97e5e' />
    </function-decl>
    <function-decl name='ferry_mpi_size_at' mangled-name='ferry_mpi_size_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_size_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='02942305' />
      <return type-id='95e97e5e' />
    </function-decl>
    <function-decl name='ferry_mpi_max_tag' mangled-name='ferry_mpi_max_tag' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_max_tag'>
      <return type-id='95e97e5e' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='job.c' language='LANG_C11'>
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
    <typedef-decl name='ferry_status' type-id='98bcab83' id='7c4983df' />
    <function-decl name='ferry_mpi_require_at' mangled-name='ferry_mpi_require_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_require_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='7c4983df' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='messages.c' language='LANG_C11'>
    <class-decl name='ferry_mpi_halo_options' size-in-bits='384' is-struct='yes' visibility='default' id='e89261ee'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='memory' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='row_bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='halo' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='periodic' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='tag' type-id='95e97e5e' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_mpi_message' size-in-bits='320' is-struct='yes' visibility='default' id='9fa92e54'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='memory' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rank' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='tag' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_mpi_halo_options' type-id='e89261ee' id='232c2323' />
    <typedef-decl name='ferry_mpi_message' type-id='9fa92e54' id='c82acc43' />
    <qualified-type-def type-id='232c2323' const='yes' id='e8306873' />
    <pointer-type-def type-id='e8306873' size-in-bits='64' id='dd34441b' />
    <qualified-type-def type-id='c82acc43' const='yes' id='d950bd33' />
    <pointer-type-def type-id='d950bd33' size-in-bits='64' id='3319ae5b' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836facd' />
    <function-decl name='ferry_mpi_exchange_at' mangled-name='ferry_mpi_exchange_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_exchange_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0b5a7504' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='3319ae5b' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='3319ae5b' />
      <parameter type-id='b59d7dce' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_mpi_send_at' mangled-name='ferry_mpi_send_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_send_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0b5a7504' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='95e97e5e' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_mpi_receive_at' mangled-name='ferry_mpi_receive_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_receive_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0b5a7504' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='95e97e5e' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_mpi_exchange_halos_at' mangled-name='ferry_mpi_exchange_halos_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_mpi_exchange_halos_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='0b5a7504' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='dd34441b' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
</abi-corpus>
