//! Formats, conversions, and reading and printing numbers.

use shadewright_eval::Scalar::*;
use shadewright_eval::{Flags, Literal, Rounding, convert, parse_float, parse_float_literal};

/// A seeded stream of bit patterns.
fn patterns() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(1u64), |x| Some(x.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407)))
        .take(20_000)
}

#[test]
fn halves_agree_with_an_independent_implementation() {
    for bits in 0..=u16::MAX {
        let (ours, theirs) = (F16.to_f64(bits.into()), half::f16::from_bits(bits).to_f64());
        assert!(ours.to_bits() == theirs.to_bits() || (ours.is_nan() && theirs.is_nan()), "{bits:#x}");
    }
    for single in patterns().map(|bits| f32::from_bits((bits >> 32) as u32)).filter(|single| !single.is_nan()) {
        assert_eq!(F16.of_f64(single.into()).0, half::f16::from_f32(single).to_bits().into(), "{single}");
        assert_eq!(BF16.of_f64(single.into()).0, half::bf16::from_f32(single).to_bits().into(), "{single}");
    }
}

#[test]
fn every_narrow_float_survives_printing_and_conversion() {
    for scalar in [F16, BF16, E4M3, E5M2, E2M3, E3M2, E2M1, E8M0, MXInt8] {
        for bits in (0..=scalar.mask()).filter(|&bits| (scalar, bits) != (E8M0, 0xff)) {
            let text = Literal(scalar, bits).to_string();
            assert_eq!(parse_float_literal(&text, scalar), Some(bits), "{scalar:?} {text}");
            let value = scalar.to_f64(bits);
            assert!(value.is_nan() || scalar.of_f64(value).0 == bits, "{scalar:?} {text}");
        }
    }
}

#[test]
fn wide_floats_survive_printing() {
    for bits in patterns() {
        for (scalar, bits) in [(F32, bits >> 32), (F64, bits)] {
            assert_eq!(parse_float_literal(&Literal(scalar, bits).to_string(), scalar), Some(bits));
        }
    }
}

#[test]
fn assembly_literals_read_and_print_as_the_reference_tools_have_them() {
    for (scalar, text, printed) in [
        (F32, "0.1", "0.100000001"),
        (F32, "1e10", "1e+10"),
        (F32, "1e-5", "9.99999975e-06"),
        (F32, "0.001", "0.00100000005"),
        (F32, "123456789", "123456792"),
        (F32, "-12.5", "-12.5"),
        (F32, "-0", "-0"),
        (F32, "1e-40", "0x1.16c2p-133"),
        (F32, "0x1.8p128", "0x1.8p+128"),
        (F32, "0x1p200", "0x1p+128"),
        (F32, "0x1.ffffffp0", "1.99999988"),
        (F64, "1e16", "10000000000000000"),
        (F64, "1e100", "1e+100"),
        (F16, "0.3", "0x1.33p-2"),
        (F16, "65520", "0x1.ffcp+15"),
        (E4M3, "0.3", "0x1.2p-2"),
    ] {
        assert_eq!(Literal(scalar, parse_float_literal(text, scalar).unwrap()).to_string(), printed);
    }
    for (scalar, text) in [(F32, "3.5e38"), (F32, "inf"), (F32, "0x1"), (F32, "--1"), (F16, "65536"), (E4M3, "449")] {
        assert_eq!(parse_float_literal(text, scalar), None, "{text}");
    }
}

#[test]
fn decimals_are_rounded_once() {
    // Halfway between 1 and the next half is 1 + 2^-11.
    assert_eq!(parse_float("1.00048828125", F16).unwrap().0, 0x3c00);
    assert_eq!(parse_float("1.000488281250000000000000001", F16).unwrap().0, 0x3c01);
    assert_eq!(parse_float("0.100146484374999999999999999e1", F16).unwrap().0, 0x3c01);
    for bits in patterns() {
        let text = format!("{}.{}e{}", bits >> 60, bits as u32, (bits >> 40) as i8 / 3);
        assert_eq!(parse_float(&text, F32).unwrap().0, text.parse::<f32>().unwrap().to_bits().into(), "{text}");
    }
}

#[test]
fn parsing_reports_what_was_lost() {
    let flags = |text, scalar| parse_float(text, scalar).unwrap().1;
    assert!(flags("65520", F16).contains(Flags::OVERFLOW));
    assert!(flags("1e999", F64).contains(Flags::OVERFLOW));
    assert!(flags("1e-999", F64).contains(Flags::UNDERFLOW));
    assert_eq!(flags("0x1.000001p0", F32), Flags::INEXACT);
    assert_eq!(parse_float("0X.8P1", F32), Some((0x3f80_0000, Flags::empty())));
    assert_eq!(parse_float("0.000", F32), Some((0, Flags::empty())));
    assert_eq!(parse_float("0x.p1", F32), None);
}

#[test]
fn conversions_saturate_wrap_and_round() {
    assert_eq!(convert(3e9f64.to_bits(), F64, I32), (0x7fff_ffff, Flags::OVERFLOW));
    assert_eq!(convert((-0.5f64).to_bits(), F64, U32), (0, Flags::INEXACT));
    assert_eq!(convert(0xff, I8, U16), (0xffff, Flags::OVERFLOW));
    assert_eq!(convert(0xff, I8, I64), (u64::MAX, Flags::empty()));
    assert_eq!(convert(1, Bool, F16).0, 0x3c00);
    // Through a double, this would round down twice.
    let odd = (1u64 << 60) + (1 << 36) + 1;
    assert_eq!(convert(odd, U64, F32).0, (odd as f32).to_bits().into());
    assert_eq!(F16.of_f64_rounded(1e9, Rounding::TowardZero).0, F16.largest());
    assert_eq!(F16.of_f64_rounded(1e-20, Rounding::TowardPositive).0, 1);
}
