//! What compute shaders compute.

use shadewright_glsl::Stage;
use shadewright_run::{Address, Cpu, Device, Error, Job, Shader};

use crate::{DATA, buffer, devices, dispatch, gives, module, shader, slot, words};

#[test]
fn invocations_part_and_meet_again() {
    let source = "layout(local_size_x = 6) in; $
        uint steps(uint n) { for (uint count = 0; ; count++) { if (n == 1) return count; n = n % 2 == 0 ? n / 2 : 3 * n + 1; } }
        void main() { uint i = gl_LocalInvocationIndex, r = steps(v[i]); switch (i) { case 1: r += 100; case 2: r += 1000; break; } v[i] = r; }";
    gives(source, 1, &[1, 2, 3, 6, 7, 27], &[0, 1101, 1007, 8, 16, 111]);
}

#[test]
fn every_scalar_width_works() {
    let source = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer Data { uint8_t a; int8_t b; float16_t h; int16_t s; uint16_t u; uint64_t big; double d; };
        void main() { a += uint8_t(200); b = b >> int8_t(1); h *= h; s = int16_t(b); u = uint16_t(big >> 32); big *= big; d = sqrt(d); }";
    gives(source, 1, &[0x4200_8064, 0, 1, 1, 0, 0x4022_0000], &[0x4880_c02c, 0x0001_ffc0, 1, 2, 0, 0x4008_0000]);
}

#[test]
fn matrices_follow_their_layout() {
    let source = "layout(binding = 0) buffer Data { layout(row_major) mat3x2 m; vec2 r; }; void main() { r = m * vec3(1, 10, 100); m[int(r.x) % 3].y = 0; }";
    let floats = |values: [f32; 10]| values.map(f32::to_bits);
    gives(
        source,
        1,
        &floats([1., 2., 4., 9., 4., 5., 6., 9., 0., 0.]),
        &floats([1., 2., 4., 9., 4., 0., 6., 9., 421., 654.]),
    );
}

#[test]
fn a_workgroup_shares_memory_across_barriers() {
    let source = "layout(local_size_x = 4) in; $ shared uint part[4];
        void main() { uint i = gl_LocalInvocationIndex; part[i] = gl_GlobalInvocationID.x;
            for (uint step = 2; step > 0; step /= 2) { barrier(); if (i < step) part[i] += part[i + step]; }
            if (i == 0) v[gl_WorkGroupID.x] = part[0]; }";
    gives(source, 100, &[0; 100], &(0..100).map(|group| 16 * group + 6).collect::<Vec<_>>());
}

#[test]
fn atomics_count_and_exchange() {
    let source = "layout(local_size_x = 8) in; $ shared uint most;
        void main() { if (gl_LocalInvocationIndex == 0) most = 0; barrier(); atomicMax(most, gl_GlobalInvocationID.x); barrier();
            atomicAdd(v[0], most); atomicCompSwap(v[1], 5, 6); atomicOr(v[2], 1u << gl_GlobalInvocationID.x); }";
    gives(source, 2, &[0, 5, 0], &[176, 6, 0xffff]);
}

#[test]
fn subgroups_vote_shuffle_and_scan() {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : require\n#extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_shuffle : require\n#extension GL_KHR_shader_subgroup_vote : require
        #extension GL_KHR_shader_subgroup_clustered : require\n#extension GL_KHR_shader_subgroup_quad : require
        layout(local_size_x = 16) in; $
        void main() { uint i = gl_LocalInvocationIndex; uvec4 odd = subgroupBallot(i % 2 == 1);
            uint r[8] = uint[](subgroupAdd(i), subgroupExclusiveAdd(i), subgroupShuffleXor(i, 3), subgroupClusteredMax(i, 4),
                subgroupBallotInclusiveBitCount(odd), subgroupBallotFindMSB(odd), subgroupQuadSwapVertical(i), gl_SubgroupGtMask.x);
            if (i > 10) r[1] += 100 * subgroupBroadcastFirst(i) + uint(subgroupAllEqual(i > 9));
            if (i == 13) for (int k = 0; k < 8; k++) v[k] = r[k]; }";
    gives(source, 1, &[0; 8], &[92, 1151, 14, 15, 3, 7, 15, 0xc0]);
    assert_eq!(dispatch(&mut Cpu { subgroup_size: 16, ..Cpu::default() }, source, 1, &[0; 8]).0[0], 120);
}

#[test]
fn buffer_references_reach_other_buffers() {
    let source = "#extension GL_EXT_buffer_reference2 : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
        layout(push_constant) uniform Roots { Word first; }; void main() { (first + 2).value = first.value + (first + 1).value; }";
    for mut device in devices() {
        let addresses = vec![Address { holder: None, offset: 0, target: 0 }];
        let mut job =
            Job { resources: vec![buffer(&[3, 4, 0])], push_constants: vec![0; 8], addresses, ..Job::default() };
        assert_eq!(device.dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap(), []);
        assert_eq!((words(&job.resources[0]), job.push_constants), (vec![3, 4, 7], vec![0; 8]));
    }
}

#[test]
fn arrays_of_buffers_have_their_own_lengths() {
    let source = "layout(binding = 0) buffer Data { uint v[]; } all[2]; void main() { for (int i = 0; i < 2; i++) all[i].v[0] = all[1 - i].v.length(); }";
    for mut device in devices() {
        let mut job = Job::default();
        job.bind(slot(0), buffer(&[0]), None);
        job.bind(slot(0), buffer(&[0; 3]), None);
        device.dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap();
        assert_eq!([words(&job.resources[0])[0], words(&job.resources[1])[0]], [3, 1]);
    }
}

#[test]
fn specialization_constants_size_workgroups_and_arrays() {
    let source = format!(
        "layout(local_size_x_id = 0) in; layout(constant_id = 0) const uint size = 1; layout(constant_id = 1) const uint scale = 1; {DATA} shared uint s[scale * 2];
         void main() {{ v[gl_LocalInvocationIndex] = s.length() + size - 3; }}"
    );
    let given = [("0".into(), "3".into()), ("scale".into(), "21".into())];
    for mut device in devices() {
        let mut job = Job::default();
        job.bind(slot(0), buffer(&[0; 4]), None);
        device
            .dispatch(&Shader::new(&module(&source, Stage::Compute), None, &given).unwrap(), [1; 3], &mut job)
            .unwrap();
        assert_eq!(words(&job.resources[0]), [42, 42, 42, 0]);
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    for statement in [
        "v[i] = h;",
        "v[i % 97] += h;",
        "atomicAdd(v[h % 5], h);",
        "v[atomicAdd(v[0], 1) + 1] = h;",
        "v[i] = v[(i + 4000) % 8000] + h;",
    ] {
        let source = format!(
            "layout(local_size_x = 32) in; $ void main() {{ uint i = gl_GlobalInvocationID.x, h = i; for (int k = 0; k < 80; k++) h = h * 33 + k; {statement} }}"
        );
        let [one, many] = [1, 4]
            .map(|threads| dispatch(&mut Cpu { threads: Some(threads), ..Cpu::default() }, &source, 250, &[0; 8001]));
        assert!(one == many, "{statement}");
    }
}

#[test]
fn each_invocation_gets_its_own_quotient_whether_or_not_the_operands_are_alike() {
    let source = "layout(local_size_x = 40) in; $ void main() {
        uint i = gl_LocalInvocationIndex, seven = v[40], alike = i < 30 ? 100 : i;
        if (i < 30) v[i] = alike / seven + 1000 * (alike % seven) + 10000 * uint(-int(alike) / int(seven) + 20);
        else v[i] = alike / seven + 1000 * (100 % (i - 29));
    }";
    let mut given = [0; 41];
    given[40] = 7;
    let expected = (0..40).map(|i| if i < 30 { 62_014 } else { i / 7 + 1000 * (100 % (i - 29)) }).chain([7]);
    assert_eq!(dispatch(&mut Cpu::default(), source, 1, &given), (Vec::from_iter(expected), Vec::new()));
}

#[test]
fn what_is_missing_or_cannot_run_is_named() {
    let error = |source: &str, given: &[u32]| {
        let mut job = Job::default();
        job.bind(slot(0), buffer(given), None);
        let error = Cpu { max_steps: 10_000, ..Cpu::default() }
            .dispatch(&shader(source, Stage::Compute), [1; 3], &mut job)
            .unwrap_err();
        assert_eq!(words(&job.resources[0]), given);
        error
    };
    let missing = error("layout(binding = 1) buffer B { uint b; } other; void main() { other.b = 1; }", &[]);
    assert_eq!(missing.to_string(), "the shader uses buffer 0:1 (`other`), which was not given");
    let short = error("layout(binding = 0) buffer B { uvec3 b; }; void main() { b.x = 1; }", &[0]);
    assert_eq!(short.to_string(), "buffer 0:0 (`B`) needs at least 12 bytes, but has 4");
    let clock = error(
        &format!(
            "#extension GL_ARB_shader_clock : require\n{DATA} void main() {{ v[0] = 1; v[0] = clock2x32ARB().x; }}"
        ),
        &[0],
    );
    assert!(matches!(clock, Error::Unsupported { what, .. } if what == "OpReadClockKHR"));
    assert!(matches!(
        error(&format!("{DATA} void main() {{ while (v[0] != 1) v[0] += 2; }}"), &[0]),
        Error::Endless { .. }
    ));
}
