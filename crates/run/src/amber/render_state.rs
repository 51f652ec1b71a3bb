//! The fixed-function settings of a graphics pipeline. Each list of choices is in Vulkan's order.

use ash::vk;

use super::samplers::COMPARISONS;
use super::words::{Words, unexpected};
use crate::Result;
use crate::vulkan::RenderState;

const STENCIL_OPERATIONS: &str =
    "keep zero replace increment_and_clamp decrement_and_clamp invert increment_and_wrap decrement_and_wrap";
const BLEND_FACTORS: &str = "zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha one_minus_src_alpha \
    dst_alpha one_minus_dst_alpha constant_color one_minus_constant_color constant_alpha one_minus_constant_alpha \
    src_alpha_saturate src1_color one_minus_src1_color src1_alpha one_minus_src1_alpha";
/// The last two are how Amber spells the second and the third.
const BLEND_OPERATIONS: &str = "add subtract reverse_subtract min max substract reverse_substract";

fn comparison(words: &mut Words) -> Result<vk::CompareOp> {
    Ok(vk::CompareOp::from_raw(words.choice(COMPARISONS)? as i32))
}

impl RenderState {
    pub(super) fn parse(&mut self, keyword: &str, words: &mut Words) -> Result<()> {
        match keyword {
            "FRAMEBUFFER_SIZE" => self.size = words.numbers()?,
            "POLYGON_MODE" => {
                self.rasterization.polygon_mode = vk::PolygonMode::from_raw(words.choice("fill line point")? as i32)
            }
            "PATCH_CONTROL_POINTS" => self.patch_control_points = words.number()?,
            "VIEWPORT" => {
                let ([x, y], (), [width, height]) = (words.numbers()?, words.expect("SIZE")?, words.numbers()?);
                let mut depth = |keyword, default| if words.accept(keyword) { words.number() } else { Ok(default) };
                self.viewport = Some(vk::Viewport {
                    x,
                    y,
                    width,
                    height,
                    min_depth: depth("MIN_DEPTH", 0.0)?,
                    max_depth: depth("MAX_DEPTH", 1.0)?,
                });
            }
            "DEPTH" => self.depth(words)?,
            "STENCIL" => self.stencil(words)?,
            "BLEND" => self.blending(words)?,
            _ => return Err(unexpected(keyword, "a setting of a pipeline, or END")),
        }
        Ok(())
    }

    fn depth(&mut self, words: &mut Words) -> Result<()> {
        let (tests, rasterization) = (&mut self.tests, &mut self.rasterization);
        while let Some(keyword) = words.next_in_block()? {
            match keyword {
                "TEST" => tests.depth_test_enable = words.switch()?.into(),
                "WRITE" => tests.depth_write_enable = words.switch()?.into(),
                "COMPARE_OP" => tests.depth_compare_op = comparison(words)?,
                "CLAMP" => rasterization.depth_clamp_enable = words.switch()?.into(),
                "BOUNDS" => *tests = tests.min_depth_bounds(words.named("min")?).max_depth_bounds(words.named("max")?),
                "BIAS" => {
                    let biased =
                        rasterization.depth_bias_enable(true).depth_bias_constant_factor(words.named("constant")?);
                    *rasterization =
                        biased.depth_bias_clamp(words.named("clamp")?).depth_bias_slope_factor(words.named("slope")?);
                }
                _ => return Err(unexpected(keyword, "a depth setting, or END")),
            }
        }
        Ok(())
    }

    fn stencil(&mut self, words: &mut Words) -> Result<()> {
        let faces = words.choice("front back front_and_back")?;
        let mut face = if faces == 1 { self.tests.back } else { self.tests.front };
        while let Some(keyword) = words.next_in_block()? {
            let mut operation =
                || words.choice(STENCIL_OPERATIONS).map(|choice| vk::StencilOp::from_raw(choice as i32));
            match keyword {
                "FAIL_OP" => face.fail_op = operation()?,
                "PASS_OP" => face.pass_op = operation()?,
                "DEPTH_FAIL_OP" => face.depth_fail_op = operation()?,
                "TEST" => self.tests.stencil_test_enable = words.switch()?.into(),
                "COMPARE_OP" => face.compare_op = comparison(words)?,
                "COMPARE_MASK" => face.compare_mask = words.number()?,
                "WRITE_MASK" => face.write_mask = words.number()?,
                "REFERENCE" => face.reference = words.number()?,
                _ => return Err(unexpected(keyword, "a stencil setting, or END")),
            }
        }
        (self.tests.front, self.tests.back) =
            (if faces == 1 { self.tests.front } else { face }, if faces == 0 { self.tests.back } else { face });
        Ok(())
    }

    fn blending(&mut self, words: &mut Words) -> Result<()> {
        let blend = &mut self.blend;
        blend.blend_enable = vk::TRUE;
        let factor =
            |words: &mut Words| words.choice(BLEND_FACTORS).map(|choice| vk::BlendFactor::from_raw(choice as i32));
        let operation = |words: &mut Words| {
            words.choice(BLEND_OPERATIONS).map(|choice| vk::BlendOp::from_raw([0, 1, 2, 3, 4, 1, 2][choice]))
        };
        while let Some(keyword) = words.next_in_block()? {
            match keyword {
                "SRC_COLOR_FACTOR" => blend.src_color_blend_factor = factor(words)?,
                "DST_COLOR_FACTOR" => blend.dst_color_blend_factor = factor(words)?,
                "SRC_ALPHA_FACTOR" => blend.src_alpha_blend_factor = factor(words)?,
                "DST_ALPHA_FACTOR" => blend.dst_alpha_blend_factor = factor(words)?,
                "COLOR_OP" => blend.color_blend_op = operation(words)?,
                "ALPHA_OP" => blend.alpha_blend_op = operation(words)?,
                _ => return Err(unexpected(keyword, "a blend setting, or END")),
            }
        }
        Ok(())
    }
}
