pub(crate) mod constants;
pub(crate) mod tables;
pub(crate) mod families;
