pub(crate) mod constants;
pub(crate) mod tables;
