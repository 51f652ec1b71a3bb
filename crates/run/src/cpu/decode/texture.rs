//! Image instructions. An image or a sampler is the number of its object; a sampled image is one of each.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, ImageAccess, ImageAction, ImageType, TypeId};
use shadewright_spirv::{Dim, ImageOperands, Op};

use super::Decoder;
use super::memory::{Pointer, Space};
use crate::Result;
use crate::cpu::program::texture::{COORDINATE, COUNT, EXTRA, GRADIENTS, IMAGE, LOD, MIN_LOD, OFFSET};
use crate::cpu::program::{Action, Row, Rows, Texture, TextureOp, ZERO};
use crate::layout::Layout;

/// A texture step in the making.
struct Request {
    texture: Texture,
    inputs: [Row; COUNT],
    /// For a gather with an offset for each texel.
    offsets: Option<Rows>,
}

impl Request {
    fn set(&mut self, first: usize, rows: &[Row]) {
        self.inputs[first..].iter_mut().zip(rows).take(4).for_each(|(input, &row)| *input = row);
    }

    /// How many coordinates name a place within one layer.
    fn axes(&self) -> usize {
        match self.texture.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }
}

impl Decoder<'_> {
    /// A request on `handle`, an image or a sampled image of type `ty`.
    fn request(&mut self, op: TextureOp, ty: TypeId, handle: &[Row]) -> Result<Request> {
        let module = self.module;
        let image = module.image_type(ty).filter(|image| {
            !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) && module.width(image.texel) == Some(32)
        });
        let Some(ImageType { dim, is_arrayed: is_array, texel, .. }) = image else {
            return Err(self.unsupported("an attachment, or an image whose texels are not of 32-bit numbers"));
        };
        let is_signed = module.scalar(texel) == Some(Scalar::I32);
        let texture = Texture { op, dim, is_array, is_signed, has_gradients: false, has_reference: false };
        let mut request = Request { texture, inputs: [ZERO; COUNT], offsets: None };
        request.set(IMAGE, handle);
        Ok(request)
    }

    fn issue(&mut self, request: &Request, outputs: u32) -> Rows {
        self.compute(Action::Texture(request.texture), &request.inputs, outputs)
    }

    pub(super) fn texel_pointer(&mut self, id: Id) -> Result<Pointer> {
        let pointer = self.pointer(self.module.argument(id, 0))?;
        let image = self.load(&pointer)?;
        let mut request = self.request(TextureOp::Address, pointer.layout.ty, &image)?;
        request.set(COORDINATE, &self.operand(1)?);
        request.set(EXTRA, &self.operand(2)?);
        Ok(Pointer {
            dynamic: self.issue(&request, 1)[0],
            ..Pointer::to(Space::Memory(image[0]), Layout::explicit(self.module.pointee(id)))
        })
    }

    /// Writes a fragment's output, of type `ty`, to a pixel. An output without alpha is opaque.
    pub(super) fn write_color(&mut self, object: Row, pixel: &[Row], ty: TypeId, color: &[Row]) -> Result<()> {
        let shape = self
            .module
            .shape(ty)
            .filter(|shape| shape.scalar.width() == 32)
            .ok_or_else(|| self.unsupported("an output of this type"))?;
        let texture = Texture {
            op: TextureOp::Write,
            dim: Dim::Dim2D,
            is_array: false,
            is_signed: shape.scalar.is_signed(),
            has_gradients: false,
            has_reference: false,
        };
        let mut request = Request { texture, inputs: [ZERO; COUNT], offsets: None };
        request.set(IMAGE, &[object]);
        request.set(COORDINATE, pixel);
        request.set(GRADIENTS + 3, &[self.program.constant(shape.scalar.one() as u32)]);
        request.set(GRADIENTS, &color[..shape.count()]);
        self.issue(&request, 0);
        Ok(())
    }

    pub(super) fn texture(&mut self, id: Id) -> Result<Rows> {
        let (module, op) = (self.module, self.module[id].op);
        let access = module.image_access(id).filter(|access| !access.is_sparse);
        let kind = match (op, access.map(|access| access.action)) {
            (Op::SampledImage, _) => return Ok([self.operand(0)?, self.operand(1)?].concat().into()),
            (Op::Image, _) => return Ok(self.operand(0)?[..1].into()),
            (Op::ImageQueryLod, _) => TextureOp::Lod,
            (Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQuerySamples, _) => {
                TextureOp::Size
            }
            (_, Some(ImageAction::Read | ImageAction::Fetch)) => TextureOp::Read,
            (_, Some(ImageAction::Write)) => TextureOp::Write,
            (_, Some(ImageAction::Gather)) => TextureOp::Gather,
            (_, Some(ImageAction::Sample)) => TextureOp::Sample,
            (_, None) => return Err(self.unsupported(op)),
        };
        let (handle, size) = (self.operand(0)?, self.size_of(module[id].ty)?);
        let mut request = self.request(kind, module[module.argument(id, 0)].ty, &handle)?;
        if kind == TextureOp::Size {
            return self.query(op, request, size);
        }
        let mut coordinate = self.operand(1)?;
        if let Some(access) = &access {
            self.image_operands(&mut request, access)?;
        }
        if access.is_some_and(|access| access.is_projective) {
            let divisor = coordinate[request.axes()];
            coordinate
                .iter_mut()
                .chain([&mut request.inputs[EXTRA]])
                .for_each(|row| *row = self.float(Op::FDiv, &[*row, divisor]));
        }
        request.set(COORDINATE, &coordinate);
        if access.is_none_or(|access| access.has_implicit_lod) {
            self.implicit_gradients(&mut request, &coordinate);
        }
        Ok(match request.offsets.take() {
            // The last texel of a footprint is the one at its origin.
            Some(offsets) => (offsets.chunks(2))
                .map(|offset| {
                    request.set(OFFSET, offset);
                    self.issue(&request, 4)[3]
                })
                .collect(),
            None if kind == TextureOp::Write => self.issue(&request, 0),
            None => self.issue(&request, 4).into_iter().take(size).collect(),
        })
    }

    fn query(&mut self, op: Op, mut request: Request, size: usize) -> Result<Rows> {
        if op == Op::ImageQuerySizeLod {
            request.set(LOD, &self.operand(1)?);
        }
        let answers = self.issue(&request, 5);
        Ok(match op {
            Op::ImageQueryLevels => answers[3..4].into(),
            Op::ImageQuerySamples => answers[4..].into(),
            _ if request.texture.is_array => answers[..size - 1].iter().chain(&answers[2..3]).copied().collect(),
            _ => answers[..size].into(),
        })
    }

    fn implicit_gradients(&mut self, request: &mut Request, coordinate: &[Row]) {
        request.texture.has_gradients = true;
        for axis in [0, 1] {
            let [far, near] = self.across_quad(&coordinate[..request.axes()], axis, false);
            let slopes: Rows = far.iter().zip(&near).map(|(&far, &near)| self.float(Op::FSub, &[far, near])).collect();
            request.set(GRADIENTS + 3 * axis as usize, &slopes);
        }
    }

    /// Gives the request every operand but the image and the coordinate.
    fn image_operands(&mut self, request: &mut Request, access: &ImageAccess) -> Result<()> {
        let inputs = [
            (EXTRA, access.reference.or(access.component).or(access.sample)),
            (GRADIENTS, access.texel.or(access.gradients.map(|[along_x, _]| along_x))),
            (GRADIENTS + 3, access.gradients.map(|[_, along_y]| along_y)),
            (LOD, access.lod.or(access.bias)),
            (OFFSET, access.offset),
            (MIN_LOD, access.min_lod),
        ];
        for (first, value) in inputs {
            if let Some(value) = value {
                request.set(first, &self.data(value)?);
            }
        }
        request.offsets = access.offsets.map(|offsets| self.data(offsets)).transpose()?;
        request.texture.has_reference = access.reference.is_some();
        request.texture.has_gradients = access.gradients.is_some();
        if access.mask.intersects(ImageOperands::SignExtend | ImageOperands::ZeroExtend) {
            request.texture.is_signed = access.mask.contains(ImageOperands::SignExtend);
        }
        Ok(())
    }
}
