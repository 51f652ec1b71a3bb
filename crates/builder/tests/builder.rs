use shadewright_builder::layout::{Rules, StructLayout};
use shadewright_builder::{Builder, Operator};
use shadewright_eval::Scalar;
use shadewright_spirv::{Decoration, ExecutionMode, ExecutionModel, Id, StorageClass, Version};

/// The listing of a valid compute shader with this body, which is given a shared `uint`.
fn listing(body: impl FnOnce(&mut Builder, Id)) -> String {
    let mut builder = Builder::new(Version::V1_4);
    let (void, uint, main) = (builder.void(), builder.scalar(Scalar::U32), builder.id());
    let shared = builder.global_variable(StorageClass::Workgroup, uint, None);
    builder.begin_function(main, void, &[], Default::default());
    body(&mut builder, shared);
    builder.end_function();
    builder.execution_mode(main, ExecutionMode::LocalSize, &[1, 1, 1]);
    builder.entry_point(ExecutionModel::GLCompute, main, "main", &[]);
    let words = builder.finish().unwrap();
    shadewright_validate::validate(&words, &shadewright_validate::Options::new("vulkan1.2".parse().unwrap())).unwrap();
    shadewright_asm::disassemble(&words, &Default::default()).unwrap()
}

#[test]
fn nothing_is_emitted_twice() {
    let listing = listing(|builder, shared| {
        for _ in 0..2 {
            builder.constant(Scalar::F64, 0);
            builder.decorate(shared, Decoration::RelaxedPrecision, &[]);
        }
    });
    for once in ["OpCapability Float64", "OpTypeFloat 64", "OpConstant ", "RelaxedPrecision"] {
        assert_eq!(listing.matches(once).count(), 1, "{once}");
    }
}

#[test]
fn specialization_constants_are_never_shared() {
    let mut builder = Builder::new(Version::V1_0);
    assert_ne!(builder.spec_constant(Scalar::U32, 1, None), builder.spec_constant(Scalar::U32, 1, None));
}

#[test]
fn code_after_a_jump_stays_valid() {
    let listing = listing(|builder, shared| {
        let (place, one) = (builder.place(shared), builder.uint(1));
        builder.begin_loop(Default::default(), &[]);
        let value = builder.load(&place);
        let condition = builder.binary(Operator::Less, value, one);
        let selection = builder.begin_if(condition, false, Default::default());
        builder.continue_();
        builder.store(&place, one);
        builder.end_if(selection);
        builder.break_();
        builder.begin_continuing();
        builder.end_loop(None);
    });
    assert!(listing.contains("OpLoopMerge") && listing.contains("OpULessThan"), "{listing}");
}

#[test]
fn a_scalar_follows_a_three_component_vector_closely() {
    for (rules, offsets, size) in [(Rules::Std140, [0, 16, 28], 32), (Rules::Scalar, [0, 4, 16], 20)] {
        let mut layout = StructLayout::new(rules);
        assert_eq!([1, 3, 1].map(|count| layout.push(rules.vector(4, count))), offsets);
        assert_eq!(layout.finish().size, size);
    }
}
