--- !dxcontainer
Header: { Hash: [], Version: { Major: 1, Minor: 0 }, PartCount: 3 }
Parts:
  - Name:            PSG1
    Size:            48
    Signature:
      Parameters:
        - Stream:          0
          Name:            'true'
          Index:           1
          SystemValue:     FinalTriEdgeTessfactor
          CompType:        Float32
          Register:        2
          Mask:            8
          ExclusiveMask:   7
          MinPrecision:    Any16
  - Name:            PSV0
    Size:            160
    PSVInfo:
      Version:         3
      ShaderStage:     3
      InputControlPointCount: 3
      OutputControlPointCount: 4
      TessellatorDomain: 2
      TessellatorOutputPrimitive: 3
      MinimumWaveLaneCount: 0
      MaximumWaveLaneCount: 4294967295
      UsesViewID:      0
      SigPatchConstOrPrimVectors: 1
      SigInputVectors: 1
      SigOutputVectors: [ 0, 0, 0, 0 ]
      NumThreadsX:     0
      NumThreadsY:     0
      NumThreadsZ:     0
      EntryName:       main
      ResourceStride:  24
      Resources:
        - Type:            UAVRaw
          Space:           1
          LowerBound:      2
          UpperBound:      3
          Kind:            RawBuffer
          Flags:
            UsedByAtomic64:  true
      SigInputElements:
        - Name:            domain
          Indices:         [ 1, 2 ]
          StartRow:        5
          Cols:            3
          StartCol:        1
          Allocated:       true
          Kind:            Position
          ComponentType:   Float16
          Interpolation:   Linear
          DynamicMask:     0xA
          Stream:          2
      SigOutputElements: []
      SigPatchOrPrimElements: []
      InputOutputMap:
        - [  ]
        - [  ]
        - [  ]
        - [  ]
      InputPatchMap:   [ 0x1, 0x2, 0x4, 0x8 ]
  - Name: RTS0
    Size: 124
    RootSignature:
      Version: 2
      NumRootParameters: 1
      NumStaticSamplers: 1
      Parameters:
        - ParameterType: DescriptorTable
          ShaderVisibility: Pixel
          Table:
            NumRanges: 1
            Ranges:
              - { RangeType: UAV, NumDescriptors: -1, BaseShaderRegister: &three 3, RegisterSpace: *three, OffsetInDescriptorsFromTableStart: 5 }
      Samplers: [{ ShaderRegister: 1, RegisterSpace: 2, ShaderVisibility: All, MipLODBias: 0.1 }]
