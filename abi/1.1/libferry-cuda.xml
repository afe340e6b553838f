<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libferry-cuda.so.1'>
  <elf-function-symbols>
    <elf-symbol name='__cudaPopCallConfiguration' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__cudaPushCallConfiguration' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__cudaRegisterFatBinary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__cudaRegisterFatBinaryEnd' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__cudaRegisterFunction' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__cudaRegisterVar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__cudaUnregisterFatBinary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__fread_chk' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__fread_unlocked_chk' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__pread64_chk' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__pread_chk' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__read_chk' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__recv_chk' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='__recvfrom_chk' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaCreateChannelDesc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaCreateSurfaceObject' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaCreateTextureObject' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDestroySurfaceObject' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDestroyTextureObject' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceCanAccessPeer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceDisablePeerAccess' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceEnablePeerAccess' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceGetAttribute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceGetPCIBusId' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceGetStreamPriorityRange' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceReset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceSetCacheConfig' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceSetLimit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceSetSharedMemConfig' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDeviceSynchronize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaDriverGetVersion' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaEventCreate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaEventCreateWithFlags' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaEventDestroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaEventElapsedTime' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaEventQuery' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaEventRecord' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaEventSynchronize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFree' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFreeArray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFreeAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFreeHost' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFuncGetAttributes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFuncSetAttribute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFuncSetCacheConfig' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaFuncSetSharedMemConfig' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetDevice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetDeviceCount' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetDeviceProperties' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetErrorName' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetErrorString' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetLastError' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetSymbolAddress' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGetSymbolSize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGraphDestroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGraphExecDestroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGraphInstantiate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGraphInstantiateWithFlags' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaGraphLaunch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaHostAlloc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaHostGetDevicePointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaHostRegister' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaHostUnregister' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaLaunchHostFunc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaLaunchKernel' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMalloc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMalloc3D' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMalloc3DArray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMallocArray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMallocAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMallocHost' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMallocManaged' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMallocPitch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemAdvise' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemGetInfo' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemPrefetchAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpy2D' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpy2DAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpy2DFromArray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpy2DToArray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpy3D' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpy3DAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyFromArray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyFromSymbol' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyFromSymbolAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyPeer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyPeerAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyToArray' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyToSymbol' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemcpyToSymbolAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemset2D' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemset2DAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemset3D' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaMemsetAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaOccupancyMaxActiveBlocksPerMultiprocessor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaPeekAtLastError' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaPointerGetAttributes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaProfilerStart' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaProfilerStop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaRuntimeGetVersion' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaSetDevice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaSetDeviceFlags' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamAddCallback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamAttachMemAsync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamBeginCapture' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamCreate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamCreateWithFlags' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamCreateWithPriority' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamDestroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamEndCapture' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamGetFlags' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamIsCapturing' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamQuery' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamSynchronize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaStreamWaitEvent' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaThreadExit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='cudaThreadSynchronize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_cuda_expect_managed_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_cuda_register_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_cuda_set_site' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='ferry_cuda_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='fread' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='fread_unlocked' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='fwrite' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='fwrite_unlocked' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pread' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pread64' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='preadv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='preadv2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='preadv64' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='preadv64v2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pwrite' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pwrite64' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pwritev' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pwritev2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pwritev64' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='pwritev64v2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='readv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='recv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='recvfrom' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='recvmsg' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='send' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='sendmsg' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='sendto' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='writev' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
  </elf-function-symbols>
  <abi-instr address-size='64' path='arrays.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a1454d71' size-in-bits='96' alignment-in-bits='32' id='87f880b1'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2' />
    </array-type-def>
    <enum-decl name='cudaChannelFormatKind' id='7d06f007'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaChannelFormatKindSigned' value='0' />
      <enumerator name='cudaChannelFormatKindUnsigned' value='1' />
      <enumerator name='cudaChannelFormatKindFloat' value='2' />
      <enumerator name='cudaChannelFormatKindNone' value='3' />
    </enum-decl>
    <enum-decl name='cudaError' id='c1231f3b'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaSuccess' value='0' />
      <enumerator name='cudaErrorInvalidValue' value='1' />
      <enumerator name='cudaErrorMemoryAllocation' value='2' />
      <enumerator name='cudaErrorInitializationError' value='3' />
      <enumerator name='cudaErrorCudartUnloading' value='4' />
      <enumerator name='cudaErrorInvalidConfiguration' value='9' />
      <enumerator name='cudaErrorInvalidPitchValue' value='12' />
      <enumerator name='cudaErrorInvalidSymbol' value='13' />
      <enumerator name='cudaErrorInvalidHostPointer' value='16' />
      <enumerator name='cudaErrorInvalidDevicePointer' value='17' />
      <enumerator name='cudaErrorInvalidTexture' value='18' />
      <enumerator name='cudaErrorInvalidChannelDescriptor' value='20' />
      <enumerator name='cudaErrorInvalidMemcpyDirection' value='21' />
      <enumerator name='cudaErrorInvalidFilterSetting' value='26' />
      <enumerator name='cudaErrorInvalidNormSetting' value='27' />
      <enumerator name='cudaErrorInsufficientDriver' value='35' />
      <enumerator name='cudaErrorSetOnActiveProcess' value='708' />
      <enumerator name='cudaErrorDevicesUnavailable' value='46' />
      <enumerator name='cudaErrorMissingConfiguration' value='52' />
      <enumerator name='cudaErrorInvalidDeviceFunction' value='98' />
      <enumerator name='cudaErrorNoDevice' value='100' />
      <enumerator name='cudaErrorInvalidDevice' value='101' />
      <enumerator name='cudaErrorInvalidKernelImage' value='200' />
      <enumerator name='cudaErrorNoKernelImageForDevice' value='209' />
      <enumerator name='cudaErrorUnsupportedLimit' value='215' />
      <enumerator name='cudaErrorPeerAccessUnsupported' value='217' />
      <enumerator name='cudaErrorOperatingSystem' value='304' />
      <enumerator name='cudaErrorInvalidResourceHandle' value='400' />
      <enumerator name='cudaErrorIllegalState' value='401' />
      <enumerator name='cudaErrorSymbolNotFound' value='500' />
      <enumerator name='cudaErrorNotReady' value='600' />
      <enumerator name='cudaErrorIllegalAddress' value='700' />
      <enumerator name='cudaErrorLaunchOutOfResources' value='701' />
      <enumerator name='cudaErrorLaunchTimeout' value='702' />
      <enumerator name='cudaErrorPeerAccessAlreadyEnabled' value='704' />
      <enumerator name='cudaErrorPeerAccessNotEnabled' value='705' />
      <enumerator name='cudaErrorAssert' value='710' />
      <enumerator name='cudaErrorHostMemoryAlreadyRegistered' value='712' />
      <enumerator name='cudaErrorHostMemoryNotRegistered' value='713' />
      <enumerator name='cudaErrorMisalignedAddress' value='716' />
      <enumerator name='cudaErrorLaunchFailure' value='719' />
      <enumerator name='cudaErrorNotPermitted' value='800' />
      <enumerator name='cudaErrorNotSupported' value='801' />
      <enumerator name='cudaErrorStreamCaptureUnsupported' value='900' />
      <enumerator name='cudaErrorStreamCaptureInvalidated' value='901' />
      <enumerator name='cudaErrorStreamCaptureUnmatched' value='903' />
      <enumerator name='cudaErrorStreamCaptureImplicit' value='906' />
      <enumerator name='cudaErrorCapturedEvent' value='907' />
      <enumerator name='cudaErrorUnknown' value='999' />
    </enum-decl>
    <enum-decl name='cudaMemcpyKind' id='8313d1b8'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaMemcpyHostToHost' value='0' />
      <enumerator name='cudaMemcpyHostToDevice' value='1' />
      <enumerator name='cudaMemcpyDeviceToHost' value='2' />
      <enumerator name='cudaMemcpyDeviceToDevice' value='3' />
      <enumerator name='cudaMemcpyDefault' value='4' />
    </enum-decl>
    <enum-decl name='cudaResourceType' id='54a261c7'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaResourceTypeArray' value='0' />
      <enumerator name='cudaResourceTypeLinear' value='2' />
      <enumerator name='cudaResourceTypePitch2D' value='3' />
    </enum-decl>
    <enum-decl name='cudaTextureAddressMode' id='a1454d71'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaAddressModeWrap' value='0' />
      <enumerator name='cudaAddressModeClamp' value='1' />
      <enumerator name='cudaAddressModeMirror' value='2' />
      <enumerator name='cudaAddressModeBorder' value='3' />
    </enum-decl>
    <enum-decl name='cudaTextureFilterMode' id='e8532e3f'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaFilterModePoint' value='0' />
      <enumerator name='cudaFilterModeLinear' value='1' />
    </enum-decl>
    <enum-decl name='cudaTextureReadMode' id='c1d74831'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaReadModeElementType' value='0' />
      <enumerator name='cudaReadModeNormalizedFloat' value='1' />
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85' />
    <array-type-def dimensions='1' type-id='a6c45d85' size-in-bits='128' id='87305fb5'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105' />
    </array-type-def>
    <type-decl name='int' size-in-bits='32' id='95e97e5e' />
    <class-decl name='cudaChannelFormatDesc' size-in-bits='160' is-struct='yes' visibility='default' id='c6840b07'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='z' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='w' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='f' type-id='7d06f007' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='cudaExtent' size-in-bits='192' is-struct='yes' visibility='default' id='2e148832'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='width' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='height' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='depth' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='cudaMemcpy3DParms' size-in-bits='1280' is-struct='yes' visibility='default' id='d4c25417'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='srcArray' type-id='fc6c7e07' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='srcPos' type-id='165a84a4' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='srcPtr' type-id='fae90441' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='dstArray' type-id='fc6c7e07' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='dstPos' type-id='165a84a4' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='dstPtr' type-id='fae90441' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='extent' type-id='2e148832' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='kind' type-id='8313d1b8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='cudaPitchedPtr' size-in-bits='256' is-struct='yes' visibility='default' id='fae90441'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ptr' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pitch' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='xsize' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='ysize' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='cudaPos' size-in-bits='192' is-struct='yes' visibility='default' id='165a84a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='y' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='z' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='cudaResourceDesc' size-in-bits='512' is-struct='yes' visibility='default' id='894b28c7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='resType' type-id='54a261c7' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='res' type-id='ac5ab595' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='cudaTextureDesc' size-in-bits='352' is-struct='yes' visibility='default' id='87ead22c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='addressMode' type-id='87f880b1' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='filterMode' type-id='e8532e3f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='readMode' type-id='c1d74831' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='sRGB' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='borderColor' type-id='87305fb5' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='normalizedCoords' type-id='95e97e5e' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='64' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f72'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='array' type-id='fc6c7e07' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='320' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f73'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='devPtr' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='desc' type-id='c6840b07' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='sizeInBytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__2' size-in-bits='448' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f74'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='devPtr' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='desc' type-id='c6840b07' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='width' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='height' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='pitchInBytes' type-id='b59d7dce' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='cudaArray_const_t' type-id='08475502' id='b9a6d773' />
    <typedef-decl name='cudaArray_t' type-id='a8c8152f' id='fc6c7e07' />
    <typedef-decl name='cudaError_t' type-id='c1231f3b' id='6723719c' />
    <typedef-decl name='cudaStream_t' type-id='075513f9' id='c2c3d08c' />
    <typedef-decl name='cudaSurfaceObject_t' type-id='f0981eec' id='30dfd40a' />
    <typedef-decl name='cudaTextureObject_t' type-id='f0981eec' id='905c0106' />
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce' />
    <union-decl name='__anonymous_union__' size-in-bits='448' is-anonymous='yes' visibility='default' id='ac5ab595'>
      <data-member access='public'>
        <var-decl name='array' type-id='e7f43f72' visibility='default' />
      </data-member>
      <data-member access='public'>
        <var-decl name='linear' type-id='e7f43f73' visibility='default' />
      </data-member>
      <data-member access='public'>
        <var-decl name='pitch2D' type-id='e7f43f74' visibility='default' />
      </data-member>
    </union-decl>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee' />
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eed' />
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb' />
    <type-decl name='unsigned long long int' size-in-bits='64' id='f0981eec' />
    <pointer-type-def type-id='20f43441' size-in-bits='64' id='075513f9' />
    <qualified-type-def type-id='617ff807' const='yes' id='2cfd001c' />
    <pointer-type-def type-id='2cfd001c' size-in-bits='64' id='08475502' />
    <qualified-type-def type-id='c6840b07' const='yes' id='00a599a8' />
    <pointer-type-def type-id='00a599a8' size-in-bits='64' id='86b0a7a6' />
    <qualified-type-def type-id='d4c25417' const='yes' id='4702f68c' />
    <pointer-type-def type-id='4702f68c' size-in-bits='64' id='6faa4752' />
    <qualified-type-def type-id='894b28c7' const='yes' id='5da28cb6' />
    <pointer-type-def type-id='5da28cb6' size-in-bits='64' id='02e35994' />
    <qualified-type-def type-id='1f254b82' const='yes' id='7f461b0f' />
    <pointer-type-def type-id='7f461b0f' size-in-bits='64' id='805cbb3f' />
    <qualified-type-def type-id='87ead22c' const='yes' id='ad61e47f' />
    <pointer-type-def type-id='ad61e47f' size-in-bits='64' id='461a71cf' />
    <pointer-type-def type-id='617ff807' size-in-bits='64' id='a8c8152f' />
    <pointer-type-def type-id='fc6c7e07' size-in-bits='64' id='4c36c582' />
    <pointer-type-def type-id='30dfd40a' size-in-bits='64' id='6fa356d1' />
    <pointer-type-def type-id='905c0106' size-in-bits='64' id='d5e3b7e5' />
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f' />
    <class-decl name='CUstream_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='20f43441' />
    <class-decl name='cudaResourceViewDesc' is-struct='yes' visibility='default' is-declaration-only='yes' id='1f254b82' />
    <type-decl name='void' id='48b5725f' />
    <function-decl name='cudaMemcpy3D' mangled-name='cudaMemcpy3D' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpy3D'>
      <parameter type-id='6faa4752' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpy3DAsync' mangled-name='cudaMemcpy3DAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpy3DAsync'>
      <parameter type-id='6faa4752' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaCreateChannelDesc' mangled-name='cudaCreateChannelDesc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaCreateChannelDesc'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='7d06f007' />
      <return type-id='c6840b07' />
    </function-decl>
    <function-decl name='cudaMallocArray' mangled-name='cudaMallocArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMallocArray'>
      <parameter type-id='4c36c582' />
      <parameter type-id='86b0a7a6' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMalloc3DArray' mangled-name='cudaMalloc3DArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMalloc3DArray'>
      <parameter type-id='4c36c582' />
      <parameter type-id='86b0a7a6' />
      <parameter type-id='2e148832' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaFreeArray' mangled-name='cudaFreeArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaFreeArray'>
      <parameter type-id='fc6c7e07' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyToArray' mangled-name='cudaMemcpyToArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyToArray'>
      <parameter type-id='fc6c7e07' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyFromArray' mangled-name='cudaMemcpyFromArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyFromArray'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b9a6d773' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpy2DToArray' mangled-name='cudaMemcpy2DToArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpy2DToArray'>
      <parameter type-id='fc6c7e07' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpy2DFromArray' mangled-name='cudaMemcpy2DFromArray' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpy2DFromArray'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b9a6d773' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaCreateTextureObject' mangled-name='cudaCreateTextureObject' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaCreateTextureObject'>
      <parameter type-id='d5e3b7e5' />
      <parameter type-id='02e35994' />
      <parameter type-id='461a71cf' />
      <parameter type-id='805cbb3f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDestroyTextureObject' mangled-name='cudaDestroyTextureObject' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDestroyTextureObject'>
      <parameter type-id='905c0106' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaCreateSurfaceObject' mangled-name='cudaCreateSurfaceObject' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaCreateSurfaceObject'>
      <parameter type-id='6fa356d1' />
      <parameter type-id='02e35994' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDestroySurfaceObject' mangled-name='cudaDestroySurfaceObject' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDestroySurfaceObject'>
      <parameter type-id='30dfd40a' />
      <return type-id='6723719c' />
    </function-decl>
    <class-decl name='cudaArray' is-struct='yes' visibility='default' is-declaration-only='yes' id='617ff807' />
  </abi-instr>
  <abi-instr address-size='64' path='context.c' language='LANG_C11'>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c' />
    <function-decl name='cudaGetDeviceCount' mangled-name='cudaGetDeviceCount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetDeviceCount'>
      <parameter type-id='7292109c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGetDevice' mangled-name='cudaGetDevice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetDevice'>
      <parameter type-id='7292109c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaSetDevice' mangled-name='cudaSetDevice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaSetDevice'>
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='copies.c' language='LANG_C11'>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427' />
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df' />
    <function-decl name='cudaMemcpy' mangled-name='cudaMemcpy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpy'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyAsync' mangled-name='cudaMemcpyAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyPeer' mangled-name='cudaMemcpyPeer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyPeer'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyPeerAsync' mangled-name='cudaMemcpyPeerAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyPeerAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpy2D' mangled-name='cudaMemcpy2D' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpy2D'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpy2DAsync' mangled-name='cudaMemcpy2DAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpy2DAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemset' mangled-name='cudaMemset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemset'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemsetAsync' mangled-name='cudaMemsetAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemsetAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemset2D' mangled-name='cudaMemset2D' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemset2D'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemset2DAsync' mangled-name='cudaMemset2DAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemset2DAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemset3D' mangled-name='cudaMemset3D' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemset3D'>
      <parameter type-id='fae90441' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='2e148832' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGetSymbolAddress' mangled-name='cudaGetSymbolAddress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetSymbolAddress'>
      <parameter type-id='63e171df' />
      <parameter type-id='eaa32e2f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGetSymbolSize' mangled-name='cudaGetSymbolSize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetSymbolSize'>
      <parameter type-id='78c01427' />
      <parameter type-id='eaa32e2f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyToSymbol' mangled-name='cudaMemcpyToSymbol' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyToSymbol'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyFromSymbol' mangled-name='cudaMemcpyFromSymbol' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyFromSymbol'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyToSymbolAsync' mangled-name='cudaMemcpyToSymbolAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyToSymbolAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemcpyFromSymbolAsync' mangled-name='cudaMemcpyFromSymbolAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemcpyFromSymbolAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='8313d1b8' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='errors.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d' />
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938' />
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756' />
    <function-decl name='cudaGetLastError' mangled-name='cudaGetLastError' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetLastError'>
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaPeekAtLastError' mangled-name='cudaPeekAtLastError' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaPeekAtLastError'>
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGetErrorName' mangled-name='cudaGetErrorName' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetErrorName'>
      <parameter type-id='6723719c' />
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='cudaGetErrorString' mangled-name='cudaGetErrorString' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetErrorString'>
      <parameter type-id='6723719c' />
      <return type-id='80f4b756' />
    </function-decl>
    <function-decl name='ferry_cuda_set_site' mangled-name='ferry_cuda_set_site' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_cuda_set_site'>
      <parameter type-id='80f4b756' />
      <parameter type-id='95e97e5e' />
      <return type-id='48b5725f' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='events.c' language='LANG_C11'>
    <typedef-decl name='cudaEvent_t' type-id='f42181b7' id='069c7f26' />
    <typedef-decl name='cudaHostFn_t' type-id='b7f9d8e6' id='50f7f5f2' />
    <typedef-decl name='cudaStreamCallback_t' type-id='b749cb24' id='56f19243' />
    <pointer-type-def type-id='eb2dc9ef' size-in-bits='64' id='f42181b7' />
    <pointer-type-def type-id='069c7f26' size-in-bits='64' id='a7a4f1b9' />
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d' />
    <pointer-type-def type-id='db819b1a' size-in-bits='64' id='b749cb24' />
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6' />
    <function-decl name='cudaStreamWaitEvent' mangled-name='cudaStreamWaitEvent' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamWaitEvent'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='069c7f26' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaLaunchHostFunc' mangled-name='cudaLaunchHostFunc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaLaunchHostFunc'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='50f7f5f2' />
      <parameter type-id='eaa32e2f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamAddCallback' mangled-name='cudaStreamAddCallback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamAddCallback'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='56f19243' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaEventCreate' mangled-name='cudaEventCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaEventCreate'>
      <parameter type-id='a7a4f1b9' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaEventCreateWithFlags' mangled-name='cudaEventCreateWithFlags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaEventCreateWithFlags'>
      <parameter type-id='a7a4f1b9' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaEventDestroy' mangled-name='cudaEventDestroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaEventDestroy'>
      <parameter type-id='069c7f26' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaEventRecord' mangled-name='cudaEventRecord' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaEventRecord'>
      <parameter type-id='069c7f26' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaEventSynchronize' mangled-name='cudaEventSynchronize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaEventSynchronize'>
      <parameter type-id='069c7f26' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaEventQuery' mangled-name='cudaEventQuery' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaEventQuery'>
      <parameter type-id='069c7f26' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaEventElapsedTime' mangled-name='cudaEventElapsedTime' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaEventElapsedTime'>
      <parameter type-id='361f7a7d' />
      <parameter type-id='069c7f26' />
      <parameter type-id='069c7f26' />
      <return type-id='6723719c' />
    </function-decl>
    <class-decl name='CUevent_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='eb2dc9ef' />
    <function-type size-in-bits='64' id='db819b1a'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='6723719c' />
      <parameter type-id='eaa32e2f' />
      <return type-id='48b5725f' />
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f' />
      <return type-id='48b5725f' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='graphs.c' language='LANG_C11'>
    <enum-decl name='cudaStreamCaptureMode' id='b7ef854c'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaStreamCaptureModeGlobal' value='0' />
      <enumerator name='cudaStreamCaptureModeThreadLocal' value='1' />
      <enumerator name='cudaStreamCaptureModeRelaxed' value='2' />
    </enum-decl>
    <enum-decl name='cudaStreamCaptureStatus' id='d52d7175'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaStreamCaptureStatusNone' value='0' />
      <enumerator name='cudaStreamCaptureStatusActive' value='1' />
      <enumerator name='cudaStreamCaptureStatusInvalidated' value='2' />
    </enum-decl>
    <typedef-decl name='cudaGraphExec_t' type-id='c3542bde' id='2da1388f' />
    <typedef-decl name='cudaGraph_t' type-id='a31ee01f' id='8611bdd6' />
    <pointer-type-def type-id='250c6dd8' size-in-bits='64' id='c3542bde' />
    <pointer-type-def type-id='409deb97' size-in-bits='64' id='a31ee01f' />
    <pointer-type-def type-id='2da1388f' size-in-bits='64' id='a4625966' />
    <pointer-type-def type-id='8611bdd6' size-in-bits='64' id='da00809d' />
    <pointer-type-def type-id='d52d7175' size-in-bits='64' id='482b6a5c' />
    <class-decl name='CUgraphExec_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='250c6dd8' />
    <function-decl name='cudaStreamBeginCapture' mangled-name='cudaStreamBeginCapture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamBeginCapture'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='b7ef854c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamEndCapture' mangled-name='cudaStreamEndCapture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamEndCapture'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='da00809d' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamIsCapturing' mangled-name='cudaStreamIsCapturing' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamIsCapturing'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='482b6a5c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGraphInstantiate' mangled-name='cudaGraphInstantiate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGraphInstantiate'>
      <parameter type-id='a4625966' />
      <parameter type-id='8611bdd6' />
      <parameter type-id='f0981eec' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGraphInstantiateWithFlags' mangled-name='cudaGraphInstantiateWithFlags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGraphInstantiateWithFlags'>
      <parameter type-id='a4625966' />
      <parameter type-id='8611bdd6' />
      <parameter type-id='f0981eec' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGraphLaunch' mangled-name='cudaGraphLaunch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGraphLaunch'>
      <parameter type-id='2da1388f' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGraphExecDestroy' mangled-name='cudaGraphExecDestroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGraphExecDestroy'>
      <parameter type-id='2da1388f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaGraphDestroy' mangled-name='cudaGraphDestroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGraphDestroy'>
      <parameter type-id='8611bdd6' />
      <return type-id='6723719c' />
    </function-decl>
    <class-decl name='CUgraph_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='409deb97' />
  </abi-instr>
  <abi-instr address-size='64' path='io.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='112' id='f01a039e'>
      <subrange length='14' type-id='f0981eeb' id='48882d96' />
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8' id='89feb1ec'>
      <subrange length='1' type-id='f0981eeb' id='52f813b4' />
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='160' id='664ac0b7'>
      <subrange length='20' type-id='f0981eeb' id='fdca39cf' />
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f' />
    <type-decl name='signed char' size-in-bits='8' id='28577a57' />
    <class-decl name='_IO_FILE' is-struct='yes' visibility='default' id='ec1ed955' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='iovec' is-struct='yes' visibility='default' id='0f042891' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='msghdr' is-struct='yes' visibility='default' id='ab94745c' is-declaration-only='yes'>
      </class-decl>
    <class-decl name='sockaddr' is-struct='yes' visibility='default' id='5221b18a' is-declaration-only='yes'>
      </class-decl>
    <typedef-decl name='FILE' type-id='ec1ed955' id='aa12d1ba' />
    <typedef-decl name='_IO_lock_t' type-id='48b5725f' id='bb4788fa' />
    <typedef-decl name='__off64_t' type-id='95e97e5f' id='724e4de6' />
    <typedef-decl name='__off_t' type-id='95e97e5f' id='79989e9c' />
    <typedef-decl name='__socklen_t' type-id='f0981eed' id='83f97a0a' />
    <typedef-decl name='__ssize_t' type-id='95e97e5f' id='41060289' />
    <typedef-decl name='off_t' type-id='724e4de6' id='ad707ada' />
    <typedef-decl name='sa_family_t' type-id='f0981eee' id='376fda66' />
    <typedef-decl name='socklen_t' type-id='83f97a0a' id='6b2697b0' />
    <typedef-decl name='ssize_t' type-id='41060289' id='79a0948f' />
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eee' />
    <pointer-type-def type-id='aa12d1ba' size-in-bits='64' id='822cd80b' />
    <pointer-type-def type-id='ec1ed955' size-in-bits='64' id='dca988a5' />
    <pointer-type-def type-id='a4036571' size-in-bits='64' id='570f8c59' />
    <pointer-type-def type-id='bb4788fa' size-in-bits='64' id='cecf4ea7' />
    <pointer-type-def type-id='010ae0b9' size-in-bits='64' id='e4c6fa61' />
    <pointer-type-def type-id='79bd3751' size-in-bits='64' id='c65a1f29' />
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95' />
    <qualified-type-def type-id='0f042891' const='yes' id='fb4943b2' />
    <pointer-type-def type-id='fb4943b2' size-in-bits='64' id='2c556848' />
    <qualified-type-def type-id='ab94745c' const='yes' id='77be4bd1' />
    <pointer-type-def type-id='77be4bd1' size-in-bits='64' id='7b919c21' />
    <qualified-type-def type-id='5221b18a' const='yes' id='9fb24b7f' />
    <pointer-type-def type-id='9fb24b7f' size-in-bits='64' id='baac96cf' />
    <pointer-type-def type-id='0f042891' size-in-bits='64' id='cc4b1be9' />
    <pointer-type-def type-id='ab94745c' size-in-bits='64' id='6b9b777a' />
    <pointer-type-def type-id='5221b18a' size-in-bits='64' id='5c0abad8' />
    <pointer-type-def type-id='6b2697b0' size-in-bits='64' id='5eea5d07' />
    <class-decl name='_IO_codecvt' is-struct='yes' visibility='default' is-declaration-only='yes' id='a4036571' />
    <class-decl name='_IO_marker' is-struct='yes' visibility='default' is-declaration-only='yes' id='010ae0b9' />
    <class-decl name='_IO_wide_data' is-struct='yes' visibility='default' is-declaration-only='yes' id='79bd3751' />
    <function-decl name='wrapped_read' mangled-name='read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='read'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pread' mangled-name='pread' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pread'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pread64' mangled-name='pread64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pread64'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_recv' mangled-name='recv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='recv'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_recvfrom' mangled-name='recvfrom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='recvfrom'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='5c0abad8' />
      <parameter type-id='5eea5d07' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped___read_chk' mangled-name='__read_chk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__read_chk'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped___pread_chk' mangled-name='__pread_chk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__pread_chk'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='ad707ada' />
      <parameter type-id='b59d7dce' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped___pread64_chk' mangled-name='__pread64_chk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__pread64_chk'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='ad707ada' />
      <parameter type-id='b59d7dce' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped___recv_chk' mangled-name='__recv_chk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__recv_chk'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped___recvfrom_chk' mangled-name='__recvfrom_chk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__recvfrom_chk'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='5c0abad8' />
      <parameter type-id='5eea5d07' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_write' mangled-name='write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='write'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pwrite' mangled-name='pwrite' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pwrite'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pwrite64' mangled-name='pwrite64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pwrite64'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_send' mangled-name='send' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='send'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_sendto' mangled-name='sendto' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sendto'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='baac96cf' />
      <parameter type-id='6b2697b0' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_readv' mangled-name='readv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='readv'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_preadv' mangled-name='preadv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='preadv'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_preadv64' mangled-name='preadv64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='preadv64'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_preadv2' mangled-name='preadv2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='preadv2'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_preadv64v2' mangled-name='preadv64v2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='preadv64v2'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_writev' mangled-name='writev' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='writev'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pwritev' mangled-name='pwritev' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pwritev'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pwritev64' mangled-name='pwritev64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pwritev64'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pwritev2' mangled-name='pwritev2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pwritev2'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_pwritev64v2' mangled-name='pwritev64v2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pwritev64v2'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='2c556848' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='ad707ada' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_recvmsg' mangled-name='recvmsg' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='recvmsg'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='6b9b777a' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_sendmsg' mangled-name='sendmsg' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sendmsg'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='7b919c21' />
      <parameter type-id='95e97e5e' />
      <return type-id='79a0948f' />
    </function-decl>
    <function-decl name='wrapped_fread' mangled-name='fread' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='fread'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='822cd80b' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='wrapped_fread_unlocked' mangled-name='fread_unlocked' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='fread_unlocked'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='822cd80b' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='wrapped___fread_chk' mangled-name='__fread_chk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__fread_chk'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='822cd80b' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='wrapped___fread_unlocked_chk' mangled-name='__fread_unlocked_chk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__fread_unlocked_chk'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='822cd80b' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='wrapped_fwrite' mangled-name='fwrite' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='fwrite'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='822cd80b' />
      <return type-id='b59d7dce' />
    </function-decl>
    <function-decl name='wrapped_fwrite_unlocked' mangled-name='fwrite_unlocked' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='fwrite_unlocked'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='822cd80b' />
      <return type-id='b59d7dce' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='launch.c' language='LANG_C11'>
    <enum-decl name='cudaFuncAttribute' id='0434dbb3'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaFuncAttributeMaxDynamicSharedMemorySize' value='8' />
      <enumerator name='cudaFuncAttributePreferredSharedMemoryCarveout' value='9' />
    </enum-decl>
    <class-decl name='cudaFuncAttributes' size-in-bits='384' is-struct='yes' visibility='default' id='a242a6b1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='sharedSizeBytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='constSizeBytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='localSizeBytes' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='maxThreadsPerBlock' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='numRegs' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ptxVersion' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='binaryVersion' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='maxDynamicSharedSizeBytes' type-id='95e97e5e' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='dim3' size-in-bits='96' is-struct='yes' visibility='default' id='eaf4d866'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='f0981eed' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='z' type-id='f0981eed' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='dim3' type-id='eaf4d866' id='b573121b' />
    <pointer-type-def type-id='a242a6b1' size-in-bits='64' id='1db4bc99' />
    <pointer-type-def type-id='c2c3d08c' size-in-bits='64' id='72aaf275' />
    <pointer-type-def type-id='b573121b' size-in-bits='64' id='d4471ffc' />
    <function-decl name='cudaLaunchKernel' mangled-name='cudaLaunchKernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaLaunchKernel'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b573121b' />
      <parameter type-id='b573121b' />
      <parameter type-id='63e171df' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaFuncGetAttributes' mangled-name='cudaFuncGetAttributes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaFuncGetAttributes'>
      <parameter type-id='1db4bc99' />
      <parameter type-id='eaa32e2f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaFuncSetAttribute' mangled-name='cudaFuncSetAttribute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaFuncSetAttribute'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='0434dbb3' />
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaOccupancyMaxActiveBlocksPerMultiprocessor' mangled-name='cudaOccupancyMaxActiveBlocksPerMultiprocessor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaOccupancyMaxActiveBlocksPerMultiprocessor'>
      <parameter type-id='7292109c' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='__cudaPushCallConfiguration' mangled-name='__cudaPushCallConfiguration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__cudaPushCallConfiguration'>
      <parameter type-id='b573121b' />
      <parameter type-id='b573121b' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='c2c3d08c' />
      <return type-id='f0981eed' />
    </function-decl>
    <function-decl name='__cudaPopCallConfiguration' mangled-name='__cudaPopCallConfiguration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__cudaPopCallConfiguration'>
      <parameter type-id='d4471ffc' />
      <parameter type-id='d4471ffc' />
      <parameter type-id='78c01427' />
      <parameter type-id='72aaf275' />
      <return type-id='f0981eed' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='memory.c' language='LANG_C11'>
    <enum-decl name='cudaMemoryAdvise' id='e2b2e558'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaMemAdviseSetReadMostly' value='1' />
      <enumerator name='cudaMemAdviseUnsetReadMostly' value='2' />
      <enumerator name='cudaMemAdviseSetPreferredLocation' value='3' />
      <enumerator name='cudaMemAdviseUnsetPreferredLocation' value='4' />
      <enumerator name='cudaMemAdviseSetAccessedBy' value='5' />
      <enumerator name='cudaMemAdviseUnsetAccessedBy' value='6' />
    </enum-decl>
    <enum-decl name='cudaMemoryType' id='1f0c2044'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaMemoryTypeUnregistered' value='0' />
      <enumerator name='cudaMemoryTypeHost' value='1' />
      <enumerator name='cudaMemoryTypeDevice' value='2' />
      <enumerator name='cudaMemoryTypeManaged' value='3' />
    </enum-decl>
    <class-decl name='cudaPointerAttributes' size-in-bits='192' is-struct='yes' visibility='default' id='06901bea'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='1f0c2044' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='device' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='devicePointer' type-id='eaa32e2f' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='hostPointer' type-id='eaa32e2f' visibility='default' />
      </data-member>
    </class-decl>
    <pointer-type-def type-id='fae90441' size-in-bits='64' id='b27b8909' />
    <pointer-type-def type-id='06901bea' size-in-bits='64' id='29be7a88' />
    <function-decl name='cudaStreamAttachMemAsync' mangled-name='cudaStreamAttachMemAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamAttachMemAsync'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMalloc' mangled-name='cudaMalloc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMalloc'>
      <parameter type-id='63e171df' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMallocAsync' mangled-name='cudaMallocAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMallocAsync'>
      <parameter type-id='63e171df' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMallocPitch' mangled-name='cudaMallocPitch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMallocPitch'>
      <parameter type-id='63e171df' />
      <parameter type-id='78c01427' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMalloc3D' mangled-name='cudaMalloc3D' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMalloc3D'>
      <parameter type-id='b27b8909' />
      <parameter type-id='2e148832' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMallocManaged' mangled-name='cudaMallocManaged' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMallocManaged'>
      <parameter type-id='63e171df' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMallocHost' mangled-name='cudaMallocHost' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMallocHost'>
      <parameter type-id='63e171df' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaHostAlloc' mangled-name='cudaHostAlloc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaHostAlloc'>
      <parameter type-id='63e171df' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaFree' mangled-name='cudaFree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaFree'>
      <parameter type-id='eaa32e2f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaFreeAsync' mangled-name='cudaFreeAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaFreeAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaHostGetDevicePointer' mangled-name='cudaHostGetDevicePointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaHostGetDevicePointer'>
      <parameter type-id='63e171df' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaPointerGetAttributes' mangled-name='cudaPointerGetAttributes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaPointerGetAttributes'>
      <parameter type-id='29be7a88' />
      <parameter type-id='eaa32e2f' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemGetInfo' mangled-name='cudaMemGetInfo' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemGetInfo'>
      <parameter type-id='78c01427' />
      <parameter type-id='78c01427' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemPrefetchAsync' mangled-name='cudaMemPrefetchAsync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemPrefetchAsync'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaMemAdvise' mangled-name='cudaMemAdvise' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaMemAdvise'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='e2b2e558' />
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='properties.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2048' id='d1617432'>
      <subrange length='256' type-id='f0981eeb' id='36e5b9fa' />
    </array-type-def>
    <enum-decl name='cudaDeviceAttr' id='42165b56'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaDevAttrMaxThreadsPerBlock' value='1' />
      <enumerator name='cudaDevAttrWarpSize' value='10' />
      <enumerator name='cudaDevAttrMaxRegistersPerBlock' value='12' />
      <enumerator name='cudaDevAttrClockRate' value='13' />
      <enumerator name='cudaDevAttrGpuOverlap' value='15' />
      <enumerator name='cudaDevAttrMultiProcessorCount' value='16' />
      <enumerator name='cudaDevAttrKernelExecTimeout' value='17' />
      <enumerator name='cudaDevAttrIntegrated' value='18' />
      <enumerator name='cudaDevAttrCanMapHostMemory' value='19' />
      <enumerator name='cudaDevAttrComputeMode' value='20' />
      <enumerator name='cudaDevAttrConcurrentKernels' value='31' />
      <enumerator name='cudaDevAttrEccEnabled' value='32' />
      <enumerator name='cudaDevAttrPciBusId' value='33' />
      <enumerator name='cudaDevAttrPciDeviceId' value='34' />
      <enumerator name='cudaDevAttrTccDriver' value='35' />
      <enumerator name='cudaDevAttrMemoryClockRate' value='36' />
      <enumerator name='cudaDevAttrGlobalMemoryBusWidth' value='37' />
      <enumerator name='cudaDevAttrL2CacheSize' value='38' />
      <enumerator name='cudaDevAttrMaxThreadsPerMultiProcessor' value='39' />
      <enumerator name='cudaDevAttrAsyncEngineCount' value='40' />
      <enumerator name='cudaDevAttrUnifiedAddressing' value='41' />
      <enumerator name='cudaDevAttrPciDomainId' value='50' />
      <enumerator name='cudaDevAttrComputeCapabilityMajor' value='75' />
      <enumerator name='cudaDevAttrComputeCapabilityMinor' value='76' />
      <enumerator name='cudaDevAttrStreamPrioritiesSupported' value='78' />
      <enumerator name='cudaDevAttrMaxRegistersPerMultiprocessor' value='82' />
      <enumerator name='cudaDevAttrManagedMemory' value='83' />
      <enumerator name='cudaDevAttrIsMultiGpuBoard' value='84' />
      <enumerator name='cudaDevAttrPageableMemoryAccess' value='88' />
      <enumerator name='cudaDevAttrConcurrentManagedAccess' value='89' />
      <enumerator name='cudaDevAttrCooperativeLaunch' value='95' />
      <enumerator name='cudaDevAttrMaxBlocksPerMultiprocessor' value='106' />
      <enumerator name='cudaDevAttrMemoryPoolsSupported' value='115' />
      <enumerator name='cudaDevAttrMaxBlockDimX' value='2' />
      <enumerator name='cudaDevAttrMaxBlockDimY' value='3' />
      <enumerator name='cudaDevAttrMaxBlockDimZ' value='4' />
      <enumerator name='cudaDevAttrMaxGridDimX' value='5' />
      <enumerator name='cudaDevAttrMaxGridDimY' value='6' />
      <enumerator name='cudaDevAttrMaxGridDimZ' value='7' />
      <enumerator name='cudaDevAttrMaxSharedMemoryPerBlock' value='8' />
      <enumerator name='cudaDevAttrTotalConstantMemory' value='9' />
      <enumerator name='cudaDevAttrMaxPitch' value='11' />
      <enumerator name='cudaDevAttrTextureAlignment' value='14' />
      <enumerator name='cudaDevAttrMaxSharedMemoryPerMultiprocessor' value='81' />
      <enumerator name='cudaDevAttrMaxSharedMemoryPerBlockOptin' value='97' />
    </enum-decl>
    <enum-decl name='cudaFuncCache' id='c4911a29'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaFuncCachePreferNone' value='0' />
      <enumerator name='cudaFuncCachePreferShared' value='1' />
      <enumerator name='cudaFuncCachePreferL1' value='2' />
      <enumerator name='cudaFuncCachePreferEqual' value='3' />
    </enum-decl>
    <enum-decl name='cudaLimit' id='8374a6ae'>
      <underlying-type type-id='9cac1fee' />
      <enumerator name='cudaLimitStackSize' value='0' />
      <enumerator name='cudaLimitPrintfFifoSize' value='1' />
      <enumerator name='cudaLimitMallocHeapSize' value='2' />
    </enum-decl>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='64' id='e4266c7e'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef' />
    </array-type-def>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='96' id='e024279b'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2' />
    </array-type-def>
    <class-decl name='cudaDeviceProp' size-in-bits='4032' is-struct='yes' visibility='default' id='aaa8e9a1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='d1617432' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='totalGlobalMem' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='totalConstMem' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='sharedMemPerBlock' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='sharedMemPerBlockOptin' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='sharedMemPerMultiprocessor' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='memPitch' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='textureAlignment' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='texturePitchAlignment' type-id='b59d7dce' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='maxThreadsDim' type-id='e024279b' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2656'>
        <var-decl name='maxGridSize' type-id='e024279b' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='maxTexture1D' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2784'>
        <var-decl name='maxTexture2D' type-id='e4266c7e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2848'>
        <var-decl name='maxTexture3D' type-id='e024279b' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2944'>
        <var-decl name='maxThreadsPerBlock' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='2976'>
        <var-decl name='warpSize' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3008'>
        <var-decl name='regsPerBlock' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3040'>
        <var-decl name='clockRate' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='deviceOverlap' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3104'>
        <var-decl name='multiProcessorCount' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3136'>
        <var-decl name='kernelExecTimeoutEnabled' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3168'>
        <var-decl name='integrated' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3200'>
        <var-decl name='canMapHostMemory' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3232'>
        <var-decl name='computeMode' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='concurrentKernels' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3296'>
        <var-decl name='ECCEnabled' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='pciBusID' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3360'>
        <var-decl name='pciDeviceID' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3392'>
        <var-decl name='tccDriver' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3424'>
        <var-decl name='memoryClockRate' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='memoryBusWidth' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3488'>
        <var-decl name='l2CacheSize' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='maxThreadsPerMultiProcessor' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3552'>
        <var-decl name='asyncEngineCount' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='unifiedAddressing' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3616'>
        <var-decl name='pciDomainID' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3648'>
        <var-decl name='major' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3680'>
        <var-decl name='minor' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3712'>
        <var-decl name='streamPrioritiesSupported' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3744'>
        <var-decl name='regsPerMultiprocessor' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='managedMemory' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3808'>
        <var-decl name='isMultiGpuBoard' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3840'>
        <var-decl name='pageableMemoryAccess' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3872'>
        <var-decl name='concurrentManagedAccess' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3904'>
        <var-decl name='cooperativeLaunch' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3936'>
        <var-decl name='maxBlocksPerMultiProcessor' type-id='95e97e5e' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='3968'>
        <var-decl name='memoryPoolsSupported' type-id='95e97e5e' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='cudaDeviceProp' type-id='aaa8e9a1' id='d7887d38' />
    <pointer-type-def type-id='d7887d38' size-in-bits='64' id='e9480cc9' />
    <function-decl name='cudaGetDeviceProperties' mangled-name='cudaGetDeviceProperties' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaGetDeviceProperties'>
      <parameter type-id='e9480cc9' />
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceGetAttribute' mangled-name='cudaDeviceGetAttribute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceGetAttribute'>
      <parameter type-id='7292109c' />
      <parameter type-id='42165b56' />
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceGetPCIBusId' mangled-name='cudaDeviceGetPCIBusId' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceGetPCIBusId'>
      <parameter type-id='26a90f95' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceCanAccessPeer' mangled-name='cudaDeviceCanAccessPeer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceCanAccessPeer'>
      <parameter type-id='7292109c' />
      <parameter type-id='95e97e5e' />
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceEnablePeerAccess' mangled-name='cudaDeviceEnablePeerAccess' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceEnablePeerAccess'>
      <parameter type-id='95e97e5e' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceDisablePeerAccess' mangled-name='cudaDeviceDisablePeerAccess' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceDisablePeerAccess'>
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDriverGetVersion' mangled-name='cudaDriverGetVersion' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDriverGetVersion'>
      <parameter type-id='7292109c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaRuntimeGetVersion' mangled-name='cudaRuntimeGetVersion' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaRuntimeGetVersion'>
      <parameter type-id='7292109c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaSetDeviceFlags' mangled-name='cudaSetDeviceFlags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaSetDeviceFlags'>
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceSetLimit' mangled-name='cudaDeviceSetLimit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceSetLimit'>
      <parameter type-id='8374a6ae' />
      <parameter type-id='b59d7dce' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaFuncSetCacheConfig' mangled-name='cudaFuncSetCacheConfig' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaFuncSetCacheConfig'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='c4911a29' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaProfilerStart' mangled-name='cudaProfilerStart' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaProfilerStart'>
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceGetStreamPriorityRange' mangled-name='cudaDeviceGetStreamPriorityRange' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceGetStreamPriorityRange'>
      <parameter type-id='7292109c' />
      <parameter type-id='7292109c' />
      <return type-id='6723719c' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='registered.c' language='LANG_C11'>
    <function-decl name='cudaHostRegister' mangled-name='cudaHostRegister' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaHostRegister'>
      <parameter type-id='eaa32e2f' />
      <parameter type-id='b59d7dce' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaHostUnregister' mangled-name='cudaHostUnregister' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaHostUnregister'>
      <parameter type-id='eaa32e2f' />
      <return type-id='6723719c' />
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='registry.c' language='LANG_C11'>
    <typedef-decl name='image_wrapper' type-id='fa2bb80e' id='1d0b9615' />
    <qualified-type-def type-id='1d0b9615' const='yes' id='ba854c05' />
    <pointer-type-def type-id='ba854c05' size-in-bits='64' id='ced6edfd' />
    <pointer-type-def type-id='8df7a634' size-in-bits='64' id='4924ec36' />
    <function-decl name='__cudaRegisterFatBinary' mangled-name='__cudaRegisterFatBinary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__cudaRegisterFatBinary'>
      <parameter type-id='ced6edfd' />
      <return type-id='63e171df' />
    </function-decl>
    <function-decl name='__cudaRegisterFatBinaryEnd' mangled-name='__cudaRegisterFatBinaryEnd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__cudaRegisterFatBinaryEnd'>
      <parameter type-id='63e171df' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='__cudaRegisterFunction' mangled-name='__cudaRegisterFunction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__cudaRegisterFunction'>
      <parameter type-id='63e171df' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='80f4b756' />
      <return type-id='95e97e5e' />
    </function-decl>
    <function-decl name='__cudaRegisterVar' mangled-name='__cudaRegisterVar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='__cudaRegisterVar'>
      <parameter type-id='63e171df' />
      <parameter type-id='eaa32e2f' />
      <parameter type-id='80f4b756' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_cuda_register_part' mangled-name='ferry_cuda_register_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_cuda_register_part'>
      <parameter type-id='4924ec36' />
      <return type-id='48b5725f' />
    </function-decl>
    <function-decl name='ferry_cuda_expect_managed_memory' mangled-name='ferry_cuda_expect_managed_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_cuda_expect_managed_memory'>
      <return type-id='48b5725f' />
    </function-decl>
    <class-decl name='image_wrapper' is-struct='yes' naming-typedef-id='1d0b9615' visibility='default' is-declaration-only='yes' id='fa2bb80e' />
    <function-type size-in-bits='64' id='8df7a634'>
      <parameter type-id='63e171df' />
      <return type-id='48b5725f' />
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='streams.c' language='LANG_C11'>
    <typedef-decl name='ferry_stream' type-id='c836facc' id='2475d455' />
    <pointer-type-def type-id='2475d455' size-in-bits='64' id='1d607f9a' />
    <pointer-type-def type-id='f0981eed' size-in-bits='64' id='807869d3' />
    <class-decl name='ferry_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='c836facc' />
    <function-decl name='cudaDeviceSynchronize' mangled-name='cudaDeviceSynchronize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceSynchronize'>
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaDeviceReset' mangled-name='cudaDeviceReset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaDeviceReset'>
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaThreadSynchronize' mangled-name='cudaThreadSynchronize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaThreadSynchronize'>
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaThreadExit' mangled-name='cudaThreadExit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaThreadExit'>
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamCreate' mangled-name='cudaStreamCreate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamCreate'>
      <parameter type-id='72aaf275' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamCreateWithFlags' mangled-name='cudaStreamCreateWithFlags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamCreateWithFlags'>
      <parameter type-id='72aaf275' />
      <parameter type-id='f0981eed' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamCreateWithPriority' mangled-name='cudaStreamCreateWithPriority' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamCreateWithPriority'>
      <parameter type-id='72aaf275' />
      <parameter type-id='f0981eed' />
      <parameter type-id='95e97e5e' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamGetFlags' mangled-name='cudaStreamGetFlags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamGetFlags'>
      <parameter type-id='c2c3d08c' />
      <parameter type-id='807869d3' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamDestroy' mangled-name='cudaStreamDestroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamDestroy'>
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamSynchronize' mangled-name='cudaStreamSynchronize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamSynchronize'>
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='cudaStreamQuery' mangled-name='cudaStreamQuery' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='cudaStreamQuery'>
      <parameter type-id='c2c3d08c' />
      <return type-id='6723719c' />
    </function-decl>
    <function-decl name='ferry_cuda_stream' mangled-name='ferry_cuda_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='ferry_cuda_stream'>
      <parameter type-id='c2c3d08c' />
      <return type-id='1d607f9a' />
    </function-decl>
  </abi-instr>
</abi-corpus>
