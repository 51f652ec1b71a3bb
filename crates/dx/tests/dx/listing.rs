use shadewright_dx::{ListingOptions, disassemble};

use crate::*;

#[track_caller]
fn shows(listing: &str, wanted: &[&str]) {
    wanted.iter().for_each(|text| assert!(listing.contains(text), "{text}\n{listing}"));
}

#[test]
fn bare_bitcode_is_listed_in_llvm_3_7s_syntax() {
    let container = Container::parse(KERNEL).unwrap();
    let listing =
        disassemble(container.part(name("DXIL")).unwrap().contents().unwrap(), ListingOptions::default()).unwrap();
    shows(
        &listing,
        &[
            "target triple = \"dxil-ms-dx\"\n",
            "%dx.types.Handle = type { i8* }\n",
            "constant [4 x float] [float 1.500000e+00, float 0x3FB99999A0000000, float -3.000000e+00, float 0x46293E5940000000]",
            "\ndefine void @main() {\n",
            " = call i32 @dx.op.threadId.i32(i32 93, i32 0)\n",
            " = atomicrmw add i32 addrspace(3)* %",
            " = cmpxchg i32 addrspace(3)* getelementptr inbounds ([64 x i32], [64 x i32] addrspace(3)* @",
            " = phi float [ ",
            "\n    i32 5, label %",
            "; preds = %",
            ", !llvm.loop !",
            "\nattributes #0 = { nounwind readnone }\n",
            " = !{!\"cs\", i32 6, i32 2}\n",
        ],
    );
}

#[test]
fn a_container_is_listed_with_its_debug_information() {
    let listing = disassemble(KERNEL, ListingOptions { module_id: "kernel", name_operations: true }).unwrap();
    shows(
        &listing,
        &[
            "; ModuleID = 'kernel'\n",
            "  ; ThreadId\n",
            "call void @llvm.dbg.value(metadata float %",
            " = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !",
            " = !DIBasicType(name: \"float\", size: 32, align: 32, encoding: DW_ATE_float)\n",
            " = !DISubrange(count: 3)\n",
            "flags: DIFlagPrototyped, isOptimized: false, function: void ()* @main)\n",
            " = !DILocation(line: 14, column: 5, scope: !",
            " = !DIExpression(DW_OP_bit_piece, 0, 32)\n",
        ],
    );
}

#[test]
fn what_is_not_dxil_is_refused() {
    let refusal = |file: &[u8]| disassemble(file, ListingOptions::default()).unwrap_err().to_string();
    assert!(refusal(b"\x7fELF").contains("neither LLVM bitcode nor"));
    assert!(refusal(&build("- { Name: SHEX, Size: 8 }")).contains("FXC's bytecode"));
    assert!(refusal(&[b"BC\xC0\xDE".to_vec(), words(&[0x1435, 1, 0])].concat()).contains("later LLVM"));
}
