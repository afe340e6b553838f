<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libferry-fft.so.1'>
  <elf-function-symbols>
    <elf-symbol name='ferry_fft_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_fft_release_plans_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_fft_with_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_inverse_fft_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_shape_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
  </elf-function-symbols>
  <abi-instr address-size='64' path='bindings.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='192' id='3160e158'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2' />
    </array-type-def>
    <class-decl name='ferry_fft_shape' size-in-bits='256' is-struct='yes' visibility='default' id='c55027da'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dimensions' type-id='f0981eec' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sizes' type-id='3160e158' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_fft_shape' type-id='c55027da' id='df518ed1' />
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce' />
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec' />
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb' />
    <function-decl name='ferry_shape_of' mangled-name='ferry_shape_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_shape_of'>
      <parameter type-id='f0981eec' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='df518ed1' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='fft.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d' />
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
    <class-decl name='ferry_fft_options' size-in-bits='704' is-struct='yes' visibility='default' id='804ade71'>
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
        <var-decl name='shape' type-id='df518ed1' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='batches' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='interleaved' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='inverse' type-id='c894953d' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='648'>
        <var-decl name='normalize' type-id='c894953d' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='ferry_site' size-in-bits='128' is-struct='yes' visibility='default' id='5266d80f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='file' type-id='80f4b756' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='line' type-id='95e97e5e' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='ferry_fft_options' type-id='804ade71' id='9c6a8162' />
    <typedef-decl name='ferry_site' type-id='5266d80f' id='817b8dde' />
    <typedef-decl name='ferry_status' type-id='98bcab83' id='7c4983df' />
    <typedef-decl name='ferry_stream' type-id='c836facc' id='2475d455' />
    <typedef-decl name='ferry_type' type-id='fc40b289' id='fd9c287d' />
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee' />
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938' />
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756' />
    <qualified-type-def type-id='9c6a8162' const='yes' id='2d16c132' />
    <pointer-type-def type-id='2d16c132' size-in-bits='64' id='12d1f8c8' />
    <pointer-type-def type-id='2475d455' size-in-bits='64' id='1d607f9a' />
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836facc' />
    <type-decl name='void' id='48b5725f' />
    <function-decl name='ferry_fft_with_at' mangled-name='ferry_fft_with_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_fft_with_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='12d1f8c8' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_fft_at' mangled-name='ferry_fft_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_fft_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
    <function-decl name='ferry_inverse_fft_at' mangled-name='ferry_inverse_fft_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_inverse_fft_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='1d607f9a' />
      <parameter type-id='fd9c287d' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='planner.c' language='LANG_C11'>
    <typedef-decl name='ferry_device' type-id='690c921e' id='8319e363' />
    <pointer-type-def type-id='8319e363' size-in-bits='64' id='c7e30b24' />
    <class-decl name='ferry_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='690c921e' />
    <function-decl name='ferry_fft_release_plans_at' mangled-name='ferry_fft_release_plans_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_fft_release_plans_at'>
      <parameter type-id='817b8dde' />
      <parameter type-id='c7e30b24' />
      <return type-id='7c4983df' />
    </function-decl>
  </abi-instr>
</abi-corpus>
