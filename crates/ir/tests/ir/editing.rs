//! Reading, editing and writing.

use shadewright_eval::Scalar;
use shadewright_ir::{BlockId, Construct, Module, TypeId, UseCounts};
use shadewright_spirv::{Capability, Decoration, GlslStd450, ImageOperands, MemoryAccess, Op, StorageClass};

use crate::{listing_from, named, read, words};

const LOOP: &str = r#"
    OpEntryPoint GLCompute %main "main"
    OpName %sum "sum"
    OpName %i "i"
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %zero = OpConstant %int 0
    %one = OpConstant %int 1
    %pointer = OpTypePointer Private %int
    %sum = OpVariable %pointer Private
    %main = OpFunction %void None %action
    %entry = OpLabel
    OpBranch %header
    %header = OpLabel
    %i = OpPhi %int %zero %entry %next %step
    %more = OpSLessThan %bool %i %one
    OpLoopMerge %merge %step Unroll
    OpBranchConditional %more %step %merge
    %merge = OpLabel
    OpStore %sum %i
    OpReturn
    %step = OpLabel
    %next = OpIAdd %int %i %one
    OpBranch %header
    OpFunctionEnd"#;

#[test]
fn a_loop_is_a_run_of_blocks_with_parameters() {
    let module = read(LOOP);
    let function = &module.functions[0];
    let [header, step, merge] = [1, 2, 3].map(BlockId::from_index);
    assert_eq!((function[header].construct, function[header].continue_target), (Construct::Loop, step));
    assert_eq!((function[header].merge, function[step].parent, function[merge].parent), (merge, header, BlockId::NONE));
    assert_eq!(function[header].parameters[..], [named(&module, "i")]);
    assert_eq!(module.bits(function[BlockId::ENTRY].edges[0].arguments[0]), Some(0));
    insta::assert_snapshot!(listing_from(module, "OpFunction "), @r"
    %1 = OpFunction %void None %3
    %10 = OpLabel
    OpBranch %11
    %11 = OpLabel
    %i = OpPhi %int %int_0 %10 %15 %12
    %16 = OpSLessThan %bool %i %int_1
    OpLoopMerge %13 %12 Unroll
    OpBranchConditional %16 %12 %13
    %12 = OpLabel
    %15 = OpIAdd %int %i %int_1
    OpBranch %11
    %13 = OpLabel
    OpStore %sum %i
    OpReturn
    OpFunctionEnd
    ");
}

#[test]
fn uses_are_counted_through_replacements() {
    let (mut module, mut counts) = (read(LOOP), UseCounts::default());
    let (i, zero) = (named(&module, "i"), module.functions[0][BlockId::ENTRY].edges[0].arguments[0]);
    counts.count(&module, &module.functions[0]);
    assert_eq!((counts.of(i), counts.of(zero)), (3, 1));
    module.replace(i, zero);
    counts.count(&module, &module.functions[0]);
    assert_eq!((counts.of(i), counts.of(zero)), (0, 4));
}

#[test]
fn a_cursor_works_out_types_and_declares_what_it_needs() {
    let mut module = read(LOOP);
    module.rewrite_code(|cursor, id| {
        if cursor[id].op != Op::Store {
            return cursor.keep(id);
        }
        let (pointer, value) = (cursor.argument(id, 0), cursor.argument(id, 1));
        let pair = cursor.vector_type(Scalar::I32, 2);
        let variable = cursor.variable(pair);
        let second = cursor.member_pointer(variable, 1);
        cursor.store(second, value);
        let (loaded, ones) = (cursor.load(variable), cursor.splat(pair, 1.0));
        let size = cursor.glsl(GlslStd450::SAbs, pair, loaded);
        let is_large = cursor.compare(Op::SGreaterThan, value, value);
        let chosen = cursor.select(is_large, size, ones);
        let result = cursor.extract(chosen, &[1]);
        cursor.keep_as(id, Op::Store, [pointer, result]);
    });
    insta::assert_snapshot!(listing_from(module, "OpExtInstImport"), @r#"
    %1 = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %2 "main"
    OpName %sum "sum"
    OpName %i "i"
    %void = OpTypeVoid
    %4 = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %int_0 = OpConstant %int 0
    %int_1 = OpConstant %int 1
    %_ptr_Private_int = OpTypePointer Private %int
    %sum = OpVariable %_ptr_Private_int Private
    %v2int = OpTypeVector %int 2
    %_ptr_Function_v2int = OpTypePointer Function %v2int
    %uint = OpTypeInt 32 0
    %uint_1 = OpConstant %uint 1
    %_ptr_Function_int = OpTypePointer Function %int
    %16 = OpConstantComposite %v2int %int_1 %int_1
    %v2bool = OpTypeVector %bool 2
    %2 = OpFunction %void None %4
    %18 = OpLabel
    %22 = OpVariable %_ptr_Function_v2int Function
    OpBranch %19
    %19 = OpLabel
    %i = OpPhi %int %int_0 %18 %24 %20
    %25 = OpSLessThan %bool %i %int_1
    OpLoopMerge %21 %20 Unroll
    OpBranchConditional %25 %20 %21
    %20 = OpLabel
    %24 = OpIAdd %int %i %int_1
    OpBranch %19
    %21 = OpLabel
    %26 = OpAccessChain %_ptr_Function_int %22 %uint_1
    OpStore %26 %i
    %27 = OpLoad %v2int %22
    %28 = OpExtInst %v2int %1 SAbs %27
    %29 = OpSGreaterThan %bool %i %i
    %30 = OpCompositeConstruct %v2bool %29 %29
    %31 = OpSelect %v2int %30 %28 %16
    %32 = OpCompositeExtract %int %31 1
    OpStore %sum %32
    OpReturn
    OpFunctionEnd
    "#);
}

#[test]
fn the_grammar_says_which_operands_of_a_made_instruction_are_ids() {
    let mut module = read(LOOP);
    let (id, ty) = (named(&module, "sum"), module.scalar_type(Scalar::U32));
    let visible = MemoryAccess::Aligned | MemoryAccess::MakePointerVisible;
    let made = [
        (module.add(Op::ArrayLength, ty, (id, 1)), "il"),
        (module.add(Op::Load, ty, (id, visible, 4, id)), "illi"),
        (module.add(Op::ImageFetch, ty, (id, id, ImageOperands::Lod, id)), "iili"),
        (module.add(Op::SpecConstantOp, ty, (Op::CompositeInsert, id, id, 2)), "liil"),
        (module.add(Op::TypeMatrix, TypeId::NONE, (ty, 3)), "il"),
        (module.add(Op::Source, TypeId::NONE, (2, 450, id, "text")), "llill"),
    ];
    for (id, expected) in made {
        let kinds = (0..module[id].operand_count()).map(|index| if module[id].is_id(index) { 'i' } else { 'l' });
        assert_eq!(kinds.collect::<String>(), expected, "{}", module[id].op);
    }
}

#[test]
fn a_global_that_gets_a_new_type_is_moved_behind_it() {
    let mut module = read(LOOP);
    let (sum, wide) = (named(&module, "sum"), module.scalar_type(Scalar::F64));
    module[sum].ty = module.pointer_type(StorageClass::Private, wide);
    module.sort_globals();
    let last: Vec<Op> = module.globals.iter().rev().take(3).map(|&id| module[id].op).collect();
    assert_eq!(last, [Op::Variable, Op::TypePointer, Op::TypeFloat]);
}

#[test]
fn a_capability_brings_its_extension_unless_the_version_has_it() {
    for (minor, extensions) in [(0, 1), (3, 0)] {
        let mut module = read(LOOP);
        module.version = shadewright_spirv::Version::new(1, minor);
        module.require(Capability::DrawParameters);
        module.require(Capability::DrawParameters);
        assert_eq!((module.capabilities.len(), module.extensions.len()), (2, extensions));
    }
}

#[test]
fn members_keep_their_annotations_when_they_move_and_a_copy_is_left_alone() {
    let mut module = read(
        r#"OpName %pair "pair"
        OpMemberName %pair 0 "first"
        OpMemberName %pair 1 "second"
        OpMemberDecorate %pair 1 Offset 16
        OpDecorate %pair Block
        %float = OpTypeFloat 32
        %pair = OpTypeStruct %float %float"#,
    );
    let pair = named(&module, "pair").as_type();
    let copy = module.duplicate(pair.into()).as_type();
    module.renumber_members(pair, |member| member.checked_sub(1));
    let first = |ty| module.members(ty).first().map(|member| (member.name.to_string(), member.decorations.offset));
    assert_eq!((first(pair), first(copy)), (Some(("second".into(), Some(16))), Some(("first".into(), None))));
    assert!(module.has_decoration(pair, Decoration::Block));
}

#[test]
fn a_type_that_would_contain_itself_is_refused() {
    let cycle = words("OpTypeForwardPointer %a PhysicalStorageBuffer\n%a = OpTypeRuntimeArray %a");
    insta::assert_snapshot!(Module::read(&cycle).err().unwrap(), @"the module is invalid: what was declared ahead as a pointer is not one (at word 13)");
}

#[test]
fn an_instruction_that_outgrows_the_format_is_an_error() {
    let mut module = read(LOOP);
    let int = module.scalar_type(Scalar::I32);
    module.intern_type(Op::TypeStruct, vec![int; 70_000]);
    insta::assert_snapshot!(module.write().unwrap_err(), @"OpTypeStruct would need more than 65535 words");
}
