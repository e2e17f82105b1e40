# What an NVML query does where its driver and architecture are new enough, as that depends on the board.
# The rules of answers.yaml come first. Where none holds, doubts.yaml and environments.yaml have their say, and after them the query must pass.
# A rule that speaks of captures rests on seen.tsv. Where the H200 refuses, a strict pass excludes simulated machines.
version: 1
evidence: documented
apis:
  # ---- Drivers: reports that bear the catalog out.
  nvmlDeviceGetAddressingMode: &not-before-r580
    requires: {kmd: R580+}
    unmet: {kmd: missing-symbol}
    because: 570.148.08 and 576.57 do not export it, whatever the CUDA version
    link: https://github.com/NVIDIA/cuda-python/pull/1898
    evidence: reported
  nvmlDeviceGetRepairStatus:
    <<: *not-before-r580
    unsure:
      - {about: arch, when: {arch: turing}, because: "documented for Ampere, but some Turing boards answer", evidence: reported}

  # ---- Architectures: where the documented one is not the whole truth.
  nvmlDeviceGetPlatformInfo:
    unsure:
      - {about: arch, when: {arch: hopper}, because: "documented for Blackwell, but Hopper answers on R580", evidence: measured}
      - {about: arch, when: {arch: <hopper}, because: "Hopper answers, and nvidia-smi shows the same fields for older GPUs", evidence: reported}
    rules:
      - when: &b200 {gpu: B200|GB200|GB300, kmd: ">=R580, <=R595", os: linux, platform: native, mig: false, vgpu: false, simulated: false}
        expect: pass
        because: every capture of these boards shows it
        evidence: reported
      - &blackwell-option
        when: {arch: blackwell+, mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: only some boards have the feature, and no Blackwell was measured
  nvmlDeviceReadPRMCounters_v1:
    unsure:
      - {about: arch, when: {arch: hopper}, because: "documented for Blackwell, but it answers on an H200", evidence: measured}
  nvmlDeviceGetMaxMigDeviceCount: &has-no-mig
    unsure:
      - &older-gpu {about: arch, when: {arch: <ampere}, because: an older GPU may answer "none" in place of refusing}
      - {about: os, when: {os: windows}, because: Windows may answer "none" in place of refusing}
  nvmlDeviceIsMigDeviceHandle: *has-no-mig
  nvmlDeviceGetConfComputeProtectedMemoryUsage: &answers-no {unsure: [*older-gpu]}
  nvmlDeviceGetConfComputeMemSizeInfo: *answers-no
  nvmlGpmQuery*: &answers-no-before-hopper
    unsure:
      - {about: arch, when: {arch: <hopper}, because: an older GPU may answer "none" in place of refusing}
  nvmlDeviceGetGpuFabricInfo*: *answers-no-before-hopper
  nvmlSystemGetConfCompute*: &takes-no-device
    unsure:
      - {about: arch, when: {arch: <hopper}, because: "the call takes no device, so it need not look at one"}
  nvmlGpmSampleAlloc: *takes-no-device
  nvmlGpmSampleFree: *takes-no-device
  nvmlGpmMetricsGet: *takes-no-device
  nvmlDeviceGetRunningProcessDetailList:
    unsure:
      - {about: arch, when: {arch: <hopper}, because: "it needs no new hardware, and no older GPU was measured"}
  nvmlDeviceGetMPSComputeRunningProcesses*:
    unsure:
      - {about: arch, when: {arch: <volta}, because: an older GPU may give an empty list in place of refusing}

  nvmlDeviceGetEncoderStats: &no-sessions
    unsure:
      - {about: arch, when: {arch: kepler}, because: "documented for Maxwell, but a K80 answers", evidence: reported}
  nvmlDeviceGetFBCStats: *no-sessions

  nvmlDeviceGetDramEncryptionMode:
    unsure:
      - {about: arch, when: {vgpu: true}, because: "documented for Blackwell, but a guest of an L4 answers", evidence: reported}
    rules:
      - {when: *b200, expect: NVML_ERROR_NOT_SUPPORTED, because: no capture of these boards shows it, evidence: reported}
      - *blackwell-option
  nvmlDeviceGetNvlink*BwMode*: {rules: [*blackwell-option]}
  nvmlDeviceWorkloadPowerProfileGet*: {rules: [*blackwell-option]}

  # ---- Deprecated, or announced to go. They all answer on R580, and some were seen to on R595 or R610.
  nvmlDeviceGet*ApplicationsClock: &deprecated
    rules:
      - &may-be-gone
        when: {kmd: R590+}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_DEPRECATED]
        because: deprecated, and no driver after R580 was measured
  nvmlDeviceGetSupportedClocksThrottleReasons: *deprecated
  nvmlDeviceGetHandleBySerial: *deprecated
  nvmlDeviceGetPowerManagementMode: *deprecated
  nvmlDeviceGetPowerState: &outlives-r590
    rules: [&may-be-gone-later {<<: *may-be-gone, when: {kmd: ">R595"}, because: "deprecated, and too little is known of the drivers after R595"}]
  nvmlDeviceGetCurrentClocksThrottleReasons: *outlives-r590
  nvmlDeviceGetDisplayMode: *outlives-r590
  nvmlDeviceGetTemperature: *outlives-r590
  nvmlDeviceGetTemperatureThreshold:
    rules:
      - *may-be-gone-later
      - when: {arch: [ada, blackwell+], mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: announced to go from Ada on, where field values replace it; only Hopper was measured

  # ---- Hopper refuses these, whatever its documented architecture.
  nvmlDeviceGetAutoBoostedClocksEnabled: &long-gone
    rules:
      - &refused
        when: &measured {gpu: H100|H200, kmd: R580, os: linux, cpu: x86_64, platform: native, mig: false, vgpu: false}
        expect: NVML_ERROR_NOT_SUPPORTED
        because: Hopper does not have this
        evidence: measured
      - &never-shown
        when: &captured {arch: [turing, ampere, ada, hopper], kmd: ">=R510, <=R610", platform: native, mig: false, vgpu: false}
        expect: NVML_ERROR_NOT_SUPPORTED
        because: no capture of such a GPU shows it
        evidence: reported
      - &never-on-b200 {<<: *never-shown, when: *b200}
      - &by-board
        when: {mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: only some boards have this, and this one was not measured with this driver
  nvmlDeviceGetAPIRestriction: {rules: [*may-be-gone, *refused, *by-board]}
  nvmlDeviceGetBridgeChipInfo:
    rules: [*refused, {<<: *never-shown, when: {attr.multi_gpu_board: 0, <<: *captured}}, *never-on-b200, *by-board]
  nvmlDeviceGetGpuOperationMode: *long-gone
  nvmlDeviceGetRetiredPages*:
    rules:
      - *refused
      - {<<: *never-shown, when: {arch: [ampere, ada, hopper], <<: *captured}}
      - *never-on-b200
      - &always-shown
        when: {gpu: T4, attr.ecc_enabled: 1, os: linux, simulated: false, <<: *captured}
        expect: pass
        because: every capture of such a GPU shows it
        evidence: reported
      - *by-board
  nvmlDeviceGetClkMonStatus:
    rules:
      - {<<: *refused, when: {root: true, <<: *measured}}
      - expect: [pass, NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_NO_PERMISSION]
        because: only some boards have a clock monitor, which is for root

  # ---- What the machine has done since it started.
  nvmlDeviceGetLastBBXFlushTime:
    rules:
      - expect: [pass, NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_NOT_READY]
        because: boards of one model answer or refuse; a black box has no time before its first flush
        evidence: reported

  # ---- Fans.
  nvmlDeviceGetFanSpeed:
    rules:
      - &has-no-fan {when: *measured, expect: NVML_ERROR_NOT_SUPPORTED, because: the board has no fan, evidence: measured}
      - &no-fan
        when: &fanless {gpu: T4|A100|L4|L40S|H100|H200|B200|GB200|GB300, kmd: ">=R510, <=R595", os: linux, platform: native, mig: false, vgpu: false}
        expect: NVML_ERROR_NOT_SUPPORTED
        because: no capture of these boards shows a fan
        evidence: reported
      - &by-fans
        expect: [pass, NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_INVALID_ARGUMENT]
        because: too few boards of this kind were seen; an A10 has no fan, and says that it runs at 0%
  nvmlDeviceGetFanSpeed_v2: &invalid-without-fans
    rules:
      - {when: *measured, expect: NVML_ERROR_INVALID_ARGUMENT, because: the board has no fan 0, evidence: measured}
      - &no-fan-0 {<<: *no-fan, when: {kmd: ">=R580, <=R595", <<: *fanless}, expect: [NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_INVALID_ARGUMENT]}
      - *by-fans
  nvmlDeviceGetCoolerInfo: {rules: [*has-no-fan, *no-fan-0, *by-fans]}
  nvmlDeviceGetFanSpeedRPM: *invalid-without-fans
  nvmlDeviceGetFanControlPolicy_v2: *invalid-without-fans
  nvmlDeviceGetMinMaxFanSpeed: *invalid-without-fans
  nvmlDeviceGetTargetFanSpeed: *invalid-without-fans

  # ---- How the machine is wired.
  nvmlDeviceGetNvLink*:
    rules:
      - when: {mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_INVALID_ARGUMENT]
        because: what a link tells of itself depends on its generation and its far end, and a link past the last is an invalid argument
        link: https://github.com/NVIDIA/TensorRT-LLM/pull/17060
  nvmlDeviceGet*Pcie*:
    rules:
      - when: {attr.pageable_memory_access_uses_host_page_tables: 1, mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: this GPU reaches its CPU over a link of its own, and GB10 has no PCIe counters for that
        link: https://github.com/Syllo/nvtop/pull/499
  nvmlDeviceGetBAR1MemoryInfo:
    rules:
      - when: {cpu: aarch64, gpu: GH200|GB200|GB300, mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: the CPU reaches this GPU's memory without BAR1, and GH200 refuses the query
        link: https://github.com/hashicorp/nomad-device-nvidia/pull/87
  nvmlDeviceGetNumaNodeId:
    rules:
      - when: *measured
        expect: NVML_ERROR_NOT_SUPPORTED
        because: the GPU's memory is a NUMA node only where it is coherent with the CPU's, as on Grace
        evidence: measured
      - *by-board

  # ---- vGPU hosts, which run no CUDA themselves.
  nvmlDeviceGetSupportedVgpus: &vgpu-host
    rules:
      - &no-host {when: {gpus: 1+, vgpu_host: false, <<: *measured}, expect: NVML_ERROR_NOT_SUPPORTED, because: this is no vGPU host, evidence: measured}
      - &maybe-host {expect: [pass, NVML_ERROR_NOT_SUPPORTED], because: no vGPU host was measured}
  nvmlDeviceGetVgpuSchedulerCapabilities: *vgpu-host
  nvmlDeviceGetHostVgpuMode: &shown-by-hosts
    rules:
      - *no-host
      - {<<: *never-shown, when: {gpus: 1+, vgpu_host: false, <<: *captured}}
      - {<<: *never-shown, when: {gpus: 1+, vgpu_host: false, <<: *b200}}
      - *maybe-host
  nvmlDeviceGetVgpuHeterogeneousMode: *shown-by-hosts
  nvmlDeviceGetActiveVgpus: &unseen-on-hosts {rules: [*no-host]}
  nvmlDeviceGetCreatableVgpus: *unseen-on-hosts
  nvmlDeviceGetPgpuMetadataString: *unseen-on-hosts
  nvmlDeviceGetVgpuMetadata: *unseen-on-hosts
  nvmlDeviceGetVgpuSchedulerLog: *unseen-on-hosts
  nvmlDeviceGetVgpuSchedulerState: *unseen-on-hosts

  # ---- MIG.
  nvmlDeviceGetMigMode:
    unsure: &guests-answer
      - {about: arch, when: {vgpu: true}, because: "some vGPU guests answer that MIG is off, whatever their GPU", evidence: reported}
    rules:
      - &no-mig
        when: {cc: [8.6, 8.7, 8.9], vgpu: false}
        expect: NVML_ERROR_NOT_SUPPORTED
        because: of Ampere and Ada, only the A100 and A30 have MIG
      - when: {cc: 11+, mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: only some of these boards have MIG
  nvmlDeviceGetGpuInstanceProfileInfo*: &mig-profiles
    unsure: *guests-answer
    rules:
      - {<<: *no-mig, when: {cc: [8.6, 8.9], platform: native, vgpu: false}, expect: [NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_NO_PERMISSION, NVML_ERROR_INVALID_ARGUMENT]}
      - {when: {kmd: ">=R580, <=R595", <<: *measured}, expect: pass, because: "profiles are listed with MIG off, and for any user", evidence: measured}
      - expect: [pass, NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_NO_PERMISSION, NVML_ERROR_INVALID_ARGUMENT]
        because: it is documented to need MIG mode, root and a profile that the board has, and this one was not measured
  nvmlDeviceGetGpuInstancePossiblePlacements*: *mig-profiles
  nvmlDeviceGetGpuInstanceRemainingCapacity: *mig-profiles
  nvmlDeviceGetGpuInstances: *mig-profiles

  # ---- ECC.
  nvmlDeviceGetTotalEccErrors: &counts-ecc
    rules:
      - &ecc-off
        when: {attr.ecc_enabled: 0}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: with ECC off, there may be no counts
  nvmlDeviceGetMemoryErrorCounter:
    rules: [{<<: *never-shown, when: {brand: consumer, attr.ecc_enabled: 0, <<: *captured}}, *ecc-off]
  nvmlDeviceGetSramEccErrorStatus: *counts-ecc

  # ---- Data-centre boards have these; workstation boards may.
  nvmlDeviceGet*Ecc*: &data-centre
    rules:
      - &workstation
        when: {brand: workstation}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: only some workstation boards have this, and none was measured
  nvmlDeviceGet*Serial: *data-centre
  nvmlDeviceGetBoardPartNumber: *data-centre
  nvmlDeviceGetInforom*: *data-centre
  nvmlDeviceGetMaxCustomerBoostClock:
    rules: [*workstation, {<<: *never-shown, when: {brand: consumer, gpu: RTX, <<: *captured}}]
  nvmlDeviceGetRemappedRows*: {rules: [*ecc-off, *workstation]}
  nvmlDeviceGetSupportedGraphicsClocks: *data-centre
  nvmlDeviceGetSupportedMemoryClocks: *data-centre
  nvmlGpm*: &compute-chip
    rules:
      - *workstation
      - &graphics-chip
        when: {cc: 12+, mig: false}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: these servers have the chips of workstations, and none was measured
  nvmlDeviceGetGpuFabricInfo: {rules: [*may-be-gone, *workstation, *graphics-chip]}
  nvmlDeviceGetGpuFabricInfoV: *compute-chip

  # ---- Power.
  nvmlDeviceGetPowerUsage: &power-sensor
    rules:
      - &small-board
        when: {brand: workstation}
        expect: [pass, NVML_ERROR_NOT_SUPPORTED]
        because: small boards, such as the Quadro P400, neither measure nor limit their power
        link: https://github.com/influxdata/telegraf/blob/affab30073a324e7f4ca7a288143087dd3e9dc33/plugins/inputs/nvidia_smi/testdata/quadro-p400.xml
  nvmlDeviceGetPowerManagement*: *power-sensor
  nvmlDeviceGetEnforcedPowerLimit: *power-sensor
  nvmlDeviceGetTotalEnergyConsumption: *power-sensor
  nvmlDeviceGetSamples: *power-sensor
  nvmlDeviceGetViolationStatus: {rules: [*may-be-gone-later, *small-board]}

  # ---- Hopper answers these. Their documentation leaves open which other boards do.
  nvmlDeviceGetAdaptiveClockInfoStatus: &seen-on-hopper
    rules:
      - &answers {when: *measured, expect: pass, because: Hopper answers, evidence: measured}
      - &answers-later
        when: {kmd: [R590, R595], <<: *measured}
        expect: pass
        because: Hopper answers on R580, and no capture of it on R590 or R595 has lost a query that is not deprecated
        evidence: reported
      - *by-board
  nvmlDeviceGetAccountingPids: *seen-on-hopper
  nvmlDeviceGetApplicationsClock: &on-servers
    rules:
      - *answers
      - {<<: *always-shown, when: &server {brand: datacenter, os: linux, <<: *captured}}
      - &on-b200 {<<: *always-shown, when: *b200}
      - *by-board
  nvmlDeviceGetC2cModeInfoV:
    rules:
      - *answers
      - &on-hopper-module {<<: *always-shown, when: {gpu: "^NVIDIA (H100 80GB HBM3|H200)$", kmd: ">=R570, <=R595", <<: *server}}
      - *on-b200
      - *by-board
  nvmlDeviceGetCapabilities:
    rules: [*answers, {<<: *always-shown, when: {kmd: ">=R570, <=R610", os: linux, <<: *captured}}, *on-b200, *by-board]
  nvmlDeviceGetClockOffsets: *seen-on-hopper
  nvmlDeviceGetConfComputeMemSize*: *seen-on-hopper
  nvmlDeviceGetConfComputeProtected*: *on-servers
  nvmlDeviceGetCurrentClockFreqs: *seen-on-hopper
  nvmlDeviceGetDefaultApplicationsClock: *on-servers
  nvmlDeviceGetDefaultEccMode: *seen-on-hopper
  nvmlDeviceGetDetailedEccErrors: {rules: [*may-be-gone, *ecc-off, *answers, *by-board]}
  nvmlDeviceGetDynamicPstatesInfo: *seen-on-hopper
  nvmlDeviceGetEncoderCapacity: *seen-on-hopper
  nvmlDeviceGetGridLicensableFeatures*: *seen-on-hopper
  nvmlDeviceGetGspFirmwareMode: *seen-on-hopper
  nvmlDeviceGetGspFirmwareVersion:
    rules:
      - *on-b200
      - <<: *by-board
        because: the proprietary kernel module can run without the firmware, on an H100 too
        link: https://github.com/PrincetonUniversity/gpu_programming_intro/blob/6267fb95399e34acbda1525684cead416d8c2773/01_what_is_a_gpu/pli.md
        evidence: reported
  nvmlDeviceGetMarginTemperature:
    rules: [*answers, {<<: *always-shown, when: {arch: [ada, hopper], kmd: ">=R580, <=R595", <<: *server}}, *on-b200, *by-board]
  nvmlDeviceGetModuleId: *seen-on-hopper
  nvmlDeviceGetNumFans: *seen-on-hopper
  nvmlDeviceGetPerformanceModes: *seen-on-hopper
  nvmlDeviceGetPowerMizerMode_v1: *seen-on-hopper
  nvmlDeviceGetPowerSource: *seen-on-hopper
  nvmlDeviceGetRowRemapperHistogram:
    rules: [*answers, {<<: *always-shown, when: {arch: [ampere, ada, hopper], attr.ecc_enabled: 1, <<: *server}}, *on-b200, *by-board]
  nvmlDeviceGetThermalSettings: *seen-on-hopper
  nvmlDeviceGetUnrepairableMemoryFlag_v1: {rules: [*ecc-off, *answers, *on-hopper-module, *on-b200, *by-board]}
  nvmlDeviceGet*VfOffset: *seen-on-hopper
  nvmlSystemGetConfComputeK*: *seen-on-hopper

  # ---- Only nvml::survey calls these, so far on Hopper alone and as root.
  nvmlDeviceGetP2PStatus: &surveyed
    rules:
      - {<<: *answers, when: {root: true, <<: *measured}}
      - &unsurveyed
        expect: [pass, NVML_ERROR_NOT_SUPPORTED, NVML_ERROR_NO_PERMISSION, NVML_ERROR_INVALID_ARGUMENT, NVML_ERROR_NOT_FOUND]
        because: it was seen to answer on Hopper only
  nvmlDeviceQueryDrainState: *surveyed
  nvmlDeviceValidateInforom: *surveyed
  nvmlGetVgpuVersion: *surveyed
  nvmlSystemGetTopologyGpuSet: *surveyed
  nvmlSystemGetNvlinkBwMode: *surveyed
  nvmlDeviceReadPRMCounters*: {rules: [*unsurveyed]}
  nvmlDeviceGetProcess*Utilization*: {rules: [{<<: *unsurveyed, because: "there may be no samples yet, and only Hopper was measured"}]}

  # ---- Newer than any driver that was measured.
  nvmlDeviceGetBBXTimeData_v1: {rules: [*by-board]}
  nvmlDeviceGetGpuUptime_v1: {rules: [*by-board]}
