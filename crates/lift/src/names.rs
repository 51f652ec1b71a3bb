//! Identifiers: each is valid in every target, is no reserved word, and hides no other.
//!
//! Whoever asks first gets a name as it is; a later one gets a suffix. So a back end names what a host sees first.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Module, TypeId};
use shadewright_source::{Arena, Interner, Name as Word};

use crate::Rename;

/// WebGL refuses a longer name than 256 characters. This leaves room for a suffix.
const LONGEST: usize = 240;
/// How far the table of names grows beyond the id that is needed.
const SPARE_IDS: usize = 64;
/// Most shaders have fewer different names than this.
const USUAL_WORDS: usize = 160;

#[derive(Clone, Copy, Default)]
enum Name {
    #[default]
    Missing,
    /// `_1`, `_2` and so on, counted within a function, so that an edit changes few lines.
    Temporary(u32),
    Text(Word),
}

/// The names of one module's ids and members.
pub struct Names {
    is_reserved: fn(&str) -> bool,
    /// The same for the members of structures, which in some languages hide nothing.
    pub is_reserved_member: fn(&str) -> bool,
    by_id: Vec<Name>,
    members: FxHashMap<TypeId, Rc<[String]>>,
    words: Interner,
    /// Whether a word is taken or reserved; `None` until it is first asked for.
    is_taken: Arena<Word, Option<bool>>,
    /// The last suffix that each stem was given.
    suffixes: FxHashMap<Word, u32>,
    /// The local names that are in scope, the innermost last.
    locals: Vec<Word>,
    temporaries: u32,
    /// The globals and members that could not keep their names.
    pub renames: Vec<Rename>,
}

/// The identifier nearest to `wanted`: letters, digits and single underscores. It may be empty.
fn identifier(wanted: &str) -> Cow<'_, str> {
    let is_kept = |pair: &[u8]| pair[1].is_ascii_alphanumeric() || pair[1] == b'_' && pair[0] != b'_';
    let starts_well = wanted.starts_with(|first: char| first.is_ascii_alphabetic()) && !has_reserved_start(wanted);
    if starts_well && wanted.len() <= LONGEST && wanted.as_bytes().windows(2).all(is_kept) {
        return wanted.into();
    }
    // glslang puts a function's parameter types after a bracket.
    let stem = wanted.split('(').next().unwrap_or_default();
    let mut name = String::with_capacity(stem.len() + 2);
    for character in stem.chars().take(LONGEST).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }) {
        if character != '_' || !name.ends_with('_') {
            name.push(character);
        }
    }
    if name.bytes().all(|byte| byte == b'_' || byte.is_ascii_digit()) {
        name.clear();
    } else if name.starts_with(|first: char| first.is_ascii_digit()) || has_reserved_start(&name) {
        name.insert(0, '_');
    }
    name.into()
}

fn has_reserved_start(name: &str) -> bool {
    name.starts_with("gl_") || name.starts_with("GL_")
}

impl Names {
    /// No names yet, in a language that keeps these words for itself.
    pub fn new(is_reserved: fn(&str) -> bool) -> Names {
        Names::with_room(is_reserved, USUAL_WORDS)
    }

    fn with_room(is_reserved: fn(&str) -> bool, words: usize) -> Names {
        let (by_id, members, suffixes, locals, renames) = Default::default();
        Names {
            is_reserved,
            is_reserved_member: is_reserved,
            by_id,
            members,
            words: Interner::with_capacity(words),
            is_taken: Arena::with_capacity(words),
            suffixes,
            locals,
            temporaries: 0,
            renames,
        }
    }

    /// Makes room at once for the names of `module`.
    pub(crate) fn reserve(&mut self, module: &Module) {
        self.by_id.reserve(module.bound() + SPARE_IDS);
    }

    /// Takes `stem`, or else `stem` with the next suffix that makes it free.
    fn take(&mut self, stem: &str) -> Word {
        let plain = self.words.intern(stem);
        let mut word = plain;
        while self.is_taken.slot(word).replace(true).unwrap_or_else(|| (self.is_reserved)(&self.words[word])) {
            let suffix = self.suffixes.entry(plain).or_default();
            *suffix += 1;
            word = self.words.intern(&[stem.trim_end_matches('_'), "_", itoa::Buffer::new().format(*suffix)].concat());
        }
        word
    }

    fn take_nearest(&mut self, wanted: &str) -> Word {
        let stem = identifier(wanted);
        self.take(if stem.is_empty() { "_unnamed" } else { &stem })
    }

    /// A new global name, as near to `wanted` as it can be, for something that has no id.
    pub fn claim(&mut self, wanted: &str) -> String {
        let word = self.take_nearest(wanted);
        self.words[word].to_owned()
    }

    /// The same, for a name that is free again when its scope is left.
    pub fn claim_local(&mut self, wanted: &str) -> String {
        let word = self.take_nearest(wanted);
        self.locals.push(word);
        self.words[word].to_owned()
    }

    /// Makes `id` be written as `text`, which is not checked: a built-in, or a name that has been claimed.
    pub fn set(&mut self, id: impl Into<Id>, text: &str) {
        let word = self.words.intern(text);
        self.put(id.into(), Name::Text(word));
    }

    fn put(&mut self, id: Id, name: Name) {
        if id.index() >= self.by_id.len() {
            self.by_id.resize_with(id.index() + SPARE_IDS, Name::default);
        }
        self.by_id[id] = name;
    }

    /// Names a global as the module does. One without a name gets `_`, `fallback` and its number in the module.
    pub fn name_global(&mut self, module: &Module, id: impl Into<Id>, fallback: &str) {
        let id = id.into();
        let wanted = module.name(id).unwrap_or_default();
        let stem = Some(identifier(&wanted)).filter(|stem| !stem.is_empty());
        let word = self.take(&stem.unwrap_or_else(|| format!("_{fallback}{}", module.number_as_read(id)).into()));
        let name = &self.words[word];
        if !wanted.is_empty() && wanted.split('(').next() != Some(name) {
            self.renames.push(Rename { from: wanted.into(), to: name.to_owned() });
        }
        self.put(id, Name::Text(word));
    }

    /// Names the members of a structure. Those of a block without an instance name are `global`.
    pub fn name_members(&mut self, module: &Module, ty: TypeId, global: bool) {
        let members = module.members(ty);
        let mut own = (!global).then(|| Names::with_room(self.is_reserved_member, members.len()));
        let mut names = Vec::with_capacity(members.len());
        for (index, member) in members.iter().enumerate() {
            let stem = Some(identifier(&member.name)).filter(|stem| !stem.is_empty());
            let scope = own.as_mut().unwrap_or(self);
            let word = scope.take(&stem.unwrap_or_else(|| format!("_m{index}").into()));
            let name = scope.words[word].to_owned();
            if !member.name.is_empty() && *member.name != *name {
                let (from, to) = (module.name(ty).unwrap_or_default(), self.get(ty));
                self.renames.push(Rename { from: format!("{from}.{}", member.name), to: format!("{to}.{name}") });
            }
            names.push(name);
        }
        self.members.insert(ty, names.into());
    }

    /// Gives the members of a structure these names, which are not checked.
    pub fn set_members(&mut self, ty: TypeId, names: Vec<String>) {
        self.members.insert(ty, names.into());
    }

    /// Makes a type be written as another that is declared alike.
    pub fn alias_type(&mut self, ty: TypeId, declared: TypeId) {
        self.put(ty.into(), self.by_id.get(declared.index()).copied().unwrap_or_default());
        self.members.extend(self.members.get(&declared).cloned().map(|names| (ty, names)));
    }

    /// The name of a member; empty if it has none yet.
    pub fn member(&self, ty: TypeId, index: u32) -> &str {
        self.members.get(&ty).and_then(|names| names.get(index as usize)).map_or("", |name| name)
    }

    /// Whether `id` has been named.
    pub fn has(&self, id: impl Into<Id>) -> bool {
        !matches!(self.by_id.get(id.into().index()), None | Some(Name::Missing))
    }

    /// The name of `id`; empty if it has none yet.
    pub fn get(&self, id: impl Into<Id>) -> String {
        let mut text = String::new();
        self.write(id.into(), &mut text);
        text
    }

    #[inline]
    pub(crate) fn write(&self, id: Id, text: &mut String) {
        match self.by_id.get(id.index()) {
            Some(&Name::Text(word)) => text.push_str(&self.words[word]),
            Some(Name::Temporary(number)) => text.extend(["_", itoa::Buffer::new().format(*number)]),
            _ => {}
        }
    }

    /// Names a parameter, a variable or a value, until its scope is left.
    pub fn name_local(&mut self, module: &Module, id: Id) {
        let wanted = module.name(id);
        let name = match wanted.as_deref().map(identifier).filter(|stem| !stem.is_empty()) {
            Some(stem) => {
                let word = self.take(&stem);
                self.locals.push(word);
                Name::Text(word)
            }
            None => {
                self.temporaries += 1;
                Name::Temporary(self.temporaries)
            }
        };
        self.put(id, name);
    }

    /// A mark for [`Names::leave_scope`].
    pub(crate) fn scope(&self) -> usize {
        self.locals.len()
    }

    /// Frees the local names that were given since `scope`.
    pub(crate) fn leave_scope(&mut self, scope: usize) {
        self.locals.drain(scope..).for_each(|word| self.is_taken[word] = Some(false));
    }

    pub(crate) fn leave_function(&mut self) {
        self.leave_scope(0);
        self.temporaries = 0;
        self.suffixes = FxHashMap::default();
    }
}
