//! Finds a module's blocks and constants, with their names and layouts.

use std::ffi::CString;

use passflow_core::{
    BlockKind, ConstantSlot, Interface, Layout, Qualifier, Result, ScalarKind, Slot,
};
use spirq::ReflectConfig;
use spirq::ty::{AccessType, DescriptorType, ScalarType, StructType, Type};
use spirq::var::Variable;
use spirv::ExecutionModel;

use super::faulty;
use super::module::Module;

/// An element is flattened to words to be checked, so a huge one is refused.
const MAX_ELEMENT_BYTES: usize = 1 << 20;

/// The name of the module's entry point, and its interface.
pub(super) fn reflect(module: &Module) -> Result<(CString, Interface)> {
    let entry_points =
        ReflectConfig::new().spv(module.words_for_reflection()).ref_all_rscs(true).reflect();
    let entry_points = entry_points.map_err(|e| faulty(format!("reflection failed: {e}")))?;
    let entry = match &entry_points[..] {
        [entry] if entry.exec_model as u32 == ExecutionModel::GLCompute as u32 => entry,
        _ => return Err(faulty("a kernel must have one entry point, a compute shader")),
    };
    let shape = module.group_shape().filter(|shape| !shape.contains(&0));
    let shape = shape.ok_or_else(|| faulty("the workgroup has no size"))?;
    let group_size = shape.into_iter().fold(1, u32::saturating_mul);

    let (mut slots, mut constants) = (Vec::new(), Vec::new());
    for variable in &entry.vars {
        match variable {
            Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } => {
                let name = name.as_deref().unwrap_or_default();
                slots.push((desc_bind.bind(), slot(name, desc_ty, ty, *nbind)?));
            }
            Variable::PushConstant { ty: Type::Struct(block), .. } => {
                constants = constant_slots(block)?
            }
            _ => {}
        }
    }
    slots.sort_by_key(|&(binding, _)| binding);
    if !(0..).zip(&slots).all(|(index, (binding, _))| index == *binding) {
        return Err(faulty("a block is of a kind that cannot be bound"));
    }
    let slots = slots.into_iter().map(|(_, slot)| slot).collect();
    let name = CString::new(entry.name.as_str()).unwrap_or_default();
    Ok((name, Interface { group_size, slots, constants, sites: Vec::new() }))
}

fn slot(instance: &str, descriptor: &DescriptorType, ty: &Type, count: u32) -> Result<Slot> {
    use {AccessType as A, BlockKind::Storage, DescriptorType as D};
    let (kind, block) = match (descriptor, ty, count) {
        (D::UniformBuffer(), Type::Struct(block), 1) => (BlockKind::Uniform, block),
        (D::StorageBuffer(access), Type::Struct(block), 1) => match access {
            A::ReadOnly => (Storage(Qualifier::ReadOnly), block),
            A::WriteOnly => (Storage(Qualifier::WriteOnly), block),
            A::ReadWrite => (Storage(Qualifier::ReadWrite), block),
        },
        _ => {
            return Err(faulty(format!(
                "`{instance}` is not a single `buffer` or `uniform` block"
            )));
        }
    };
    let (name, content) = match (instance, &block.members[..]) {
        ("", [only]) => (only.name.as_deref().unwrap_or_default(), &only.ty),
        (_, [only]) if matches!(only.ty, Type::Array(_)) => (instance, &only.ty),
        _ => (instance, ty),
    };
    if name.is_empty() {
        return Err(match block.name() {
            Some(name) => {
                faulty(format!("the block `{name}` has several members and no instance name"))
                    .help("passes bind it by that name: `uniform Block { … } name;`")
            }
            None => faulty("a block has no name").help("compile the module with its names kept"),
        });
    }
    let (element, len) = match content {
        Type::Array(array) => {
            let element = layout(&array.element_ty).map_err(|e| e.at(format_args!("`{name}`")))?;
            let size = array.stride.unwrap_or(element.size);
            (Layout { size, ..element }, array.nelement.map(|len| len as usize))
        }
        single => (layout(single).map_err(|e| e.at(format_args!("`{name}`")))?, Some(1)),
    };
    Ok(Slot { name: name.to_owned(), kind, element, len })
}

fn constant_slots(block: &StructType) -> Result<Vec<ConstantSlot>> {
    let slots = block.members.iter().map(|member| {
        let name = member.name.clone().unwrap_or_default();
        let Type::Scalar(scalar) = &member.ty else {
            let error = faulty(format!("the constant `{name}` is not a float, int or uint"));
            return Err(error.help("pass a vector or a struct as a parameter"));
        };
        Ok(ConstantSlot { name, offset: member.offset.unwrap_or(0), kind: kind(scalar)? })
    });
    slots.collect()
}

fn layout(ty: &Type) -> Result<Layout> {
    let vector = |scalar, len: u32| Ok(Layout::scalar(kind(scalar)?).repeated(len as usize, 4));
    match ty {
        Type::Scalar(scalar) => vector(scalar, 1),
        Type::Vector(ty) => vector(&ty.scalar_ty, ty.nscalar),
        Type::Matrix(ty) => {
            let column: Layout = vector(&ty.vector_ty.scalar_ty, ty.vector_ty.nscalar)?;
            let stride = ty.stride.unwrap_or(column.size.next_power_of_two());
            Ok(column.repeated(ty.nvector as usize, stride))
        }
        Type::Array(array) => {
            let (element, len) = (layout(&array.element_ty)?, array.nelement.unwrap_or(0) as usize);
            let stride = array.stride.unwrap_or(element.size);
            if len == 0 || len * stride > MAX_ELEMENT_BYTES {
                let error = faulty("a long or run-time array shares its block with other members");
                return Err(error.help("give the array a block of its own"));
            }
            Ok(element.repeated(len, stride))
        }
        Type::Struct(ty) => ty.members.iter().try_fold(Layout::default(), |mut all, member| {
            let name = member.name.as_deref().unwrap_or_default();
            all.push_field(name, member.offset.unwrap_or(0), &layout(&member.ty)?);
            Ok(all)
        }),
        other => Err(faulty(format!("a block cannot hold {other}"))),
    }
}

fn kind(scalar: &ScalarType) -> Result<ScalarKind> {
    match scalar {
        ScalarType::Float { bits: 32 } => Ok(ScalarKind::Float),
        ScalarType::Integer { bits: 32, is_signed: true } => Ok(ScalarKind::Int),
        ScalarType::Integer { bits: 32, is_signed: false } => Ok(ScalarKind::Uint),
        other => Err(faulty(format!("blocks hold 32-bit numbers, not {other}"))),
    }
}
