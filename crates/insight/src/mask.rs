//! Hides passwords and tokens in a line of code before it is shown.

pub(crate) use cr_graph::secrets::mask_credentials;
