//! The account of an interface.

use std::fmt::Write;

use shadewright_ir::{Kind, Module, Qualifiers, Reach};

use crate::{named, read};

const SHADER: &str = r#"
    OpEntryPoint GLCompute %main "main"
    OpExecutionModeId %main LocalSizeId %width %one %one
    OpName %data "data"
    OpName %spare "spare"
    OpName %main "main"
    OpMemberName %block 0 "values"
    OpDecorate %given SpecId 7
    OpDecorate %block BufferBlock
    OpMemberDecorate %block 0 Offset 4
    OpMemberDecorate %block 0 NonWritable
    OpDecorate %data Binding 3
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %ivec2 = OpTypeVector %int 2
    %one = OpConstant %int 1
    %given = OpSpecConstant %int 3
    %pair = OpSpecConstantComposite %ivec2 %given %one
    %doubled = OpSpecConstantOp %ivec2 IAdd %pair %pair
    %width = OpSpecConstantOp %int CompositeExtract %doubled 0
    %block = OpTypeStruct %int
    %blocks = OpTypeArray %block %width
    %pointer = OpTypePointer Uniform %blocks
    %data = OpVariable %pointer Uniform
    %spare = OpVariable %pointer Uniform
    %main = OpFunction %void None %action
    %entry = OpLabel
    OpReturn
    %never = OpLabel
    %all = OpLoad %blocks %data
    OpReturn
    OpFunctionEnd"#;

#[test]
fn a_variable_has_the_memory_qualifiers_of_all_its_members() {
    let module = read(SHADER);
    let data = module.global_variables()[0];
    assert_eq!((data.kind, data.slot()), (Kind::StorageBuffer, Some((0, 3))));
    assert_eq!(data.decorations.qualifiers, Qualifiers::NON_WRITABLE);
    let member = &module.members(data.element)[0];
    assert_eq!((&*member.name, member.decorations.offset), ("values", Some(4)));
}

#[test]
fn lengths_and_workgroup_sizes_are_known_once_specialization_is_fixed() {
    let sizes = |module: &Module| {
        let width = module.workgroup_sizes()[0].and_then(|[width, ..]| module.dimension_value(width));
        (module.element_count(module.global_variables()[0].ty), width)
    };
    let mut module = read(SHADER);
    module.fix_specialization(|module, id| module.spec_id(id) != Some(7));
    assert_eq!(sizes(&module), (None, None));
    module.fix_specialization(|_, _| true);
    assert_eq!(sizes(&module), (Some(6), Some(6)));
}

#[test]
fn a_mention_in_code_that_cannot_run_is_a_use() {
    let module = read(SHADER);
    let reached = Reach::of(&module).variables_from(named(&module, "main"));
    assert_eq!(Vec::from_iter(reached), [named(&module, "data")]);
}

#[test]
fn each_of_many_entry_points_lists_what_it_reaches() {
    const COUNT: usize = 70;
    let [mut entry_points, mut variables, mut functions] = [const { String::new() }; 3];
    for n in 0..COUNT {
        // Each even one calls the next.
        let call = if n % 2 == 0 { format!("%c{n} = OpFunctionCall %void %f{}", n + 1) } else { String::new() };
        writeln!(entry_points, "OpEntryPoint GLCompute %f{n} \"f{n}\"").unwrap();
        writeln!(variables, "%v{n} = OpVariable %pointer Private").unwrap();
        let body = format!("%b{n} = OpLabel\n%x{n} = OpLoad %int %v{n}\n{call}\nOpReturn");
        writeln!(functions, "%f{n} = OpFunction %void None %action\n{body}\nOpFunctionEnd").unwrap();
    }
    let types = "%void = OpTypeVoid\n%action = OpTypeFunction %void\n%int = OpTypeInt 32 1\n%pointer = OpTypePointer Private %int";
    let mut module = read(&format!("{entry_points}{types}\n{variables}{functions}"));
    module.complete_interfaces();
    let declared: Vec<_> = module.global_variables().iter().map(|variable| variable.id).collect();
    for (n, entry_point) in module.entry_points.iter().enumerate() {
        assert_eq!(entry_point.interface, declared[n..n + 2 - n % 2]);
    }
}
