//! From a rule's name to the rule.

use std::env;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use sim_model::wording::{either, path_name, printable, quoted};
use sim_model::{Error, Result};

use super::definition::Rule;
use super::golly::RuleFile;
use super::{builtin, notation, source};
use crate::text::Text;

const LARGEST_FILE_MIB: u64 = 32;
/// Where Golly keeps a user's own rules, within the home folder.
const USERS_FOLDER: &str =
    if cfg!(target_os = "macos") { "Library/Application Support/Golly/Rules" } else { ".golly/Rules" };
const SUPPLIED_FOLDERS: [&str; 2] = ["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"];

/// Where a named Golly rule may be, before Golly's own folders, in the order in which they are tried.
#[derive(Clone, Copy, Default)]
pub struct Lookup<'a> {
    /// What follows the pattern in an RLE file. It may hold an `@RULE`.
    pub embedded: Option<Text<'a>>,
    pub pattern_dir: Option<&'a Path>,
    pub rules_dir: Option<&'a Path>,
}

impl Lookup<'_> {
    /// The rule called `name`, which has no suffix. An error in a rule's own text has a path or a line.
    /// Any other starts "the rule `name`", and has neither.
    pub fn find(&self, name: &str) -> Result<Rule> {
        let name = name.trim();
        let cause = match builtin::find(name).map(Ok).or_else(|| notation::parse(name)) {
            Some(Ok(rule)) => return Ok(rule),
            Some(Err(cause)) => Some(cause),
            None => None,
        };
        if let Some(rule) = self.golly_rule(name)?.or_else(|| notation::well_known(name)) {
            return Ok(rule);
        }
        Err(cause.map_or_else(|| self.not_found(name), |cause| refusal(name, cause)))
    }

    /// The rule of the `.rule` file at `path`.
    pub(super) fn load(&self, path: &Path) -> Result<Rule> {
        let (shown, bytes) = (path_name(path), source::read(path, LARGEST_FILE_MIB)?);
        let file = RuleFile::parse(Text { name: &shown, bytes: &bytes })?;
        // Golly finds a rule by the name of its file.
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let rule = file.compile(&name)?.ok_or_else(|| file.lacks_a_rule())?;
        let beside = Lookup { pattern_dir: path.parent(), ..*self };
        Ok(Rule { file: Some(path.into()), ..beside.with_shared_colors(rule)? })
    }

    /// The files called `name.rule`, in order.
    fn files(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let file = format!("{}.rule", stem(name));
        self.folders().into_iter().map(move |folder| folder.join(&file)).filter(|path| path.is_file())
    }

    fn folders(&self) -> Vec<PathBuf> {
        let given = self.pattern_dir.into_iter().chain(self.rules_dir);
        let given = given.map(|folder| if folder == Path::new("") { ".".into() } else { folder.to_owned() });
        // `home_dir` may ask the password database, for which a static binary would load the system's C library.
        let users = env::var_os("HOME").map(|home| Path::new(&home).join(USERS_FOLDER));
        given.chain(users).chain(SUPPLIED_FOLDERS.map(PathBuf::from)).collect()
    }

    fn golly_rule(&self, name: &str) -> Result<Option<Rule>> {
        let name = &stem(name);
        let embedded = self.embedded.and_then(|text| RuleFile::embedded(text, name));
        if let Some(rule) = embedded.map(|file| file.compile(name)).transpose()?.flatten() {
            return self.with_shared_colors(rule).map(Some);
        }
        // A file without a table or a tree only gives colours to the next one of its name.
        let mut colorings = Vec::new();
        for path in self.files(name) {
            let in_file = |error: Error| error.with_path(&path);
            let (shown, bytes) = (path_name(&path), source::read(&path, LARGEST_FILE_MIB).map_err(in_file)?);
            let file = RuleFile::parse(Text { name: &shown, bytes: &bytes }).map_err(in_file)?;
            let Some(rule) = file.compile(name).map_err(in_file)? else {
                colorings.push((in_file(file.lacks_a_rule()), path));
                continue;
            };
            let mut rule = self.with_shared_colors(Rule { file: Some(path), ..rule })?;
            colorings.iter().rev().try_for_each(|(_, path)| paint(&mut rule, path))?;
            return Ok(Some(rule));
        }
        match colorings.into_iter().next() {
            Some((error, _)) => Err(error),
            None => Ok(None),
        }
    }

    /// A rule `A-B` without colours of its own has those of `A-shared`.
    fn with_shared_colors(&self, mut rule: Rule) -> Result<Rule> {
        let family = rule.name.rsplit_once('-').filter(|_| rule.colors.iter().all(Option::is_none));
        if let Some(path) = family.and_then(|(family, _)| self.files(&format!("{family}-shared")).next()) {
            paint(&mut rule, &path)?;
        }
        Ok(rule)
    }

    fn not_found(&self, name: &str) -> Error {
        let folders = self.folders().into_iter().map(|folder| match self.rules_dir {
            Some(given) if given == folder && !given.is_dir() => {
                format!("{} (which is no folder)", path_name(given))
            }
            _ => path_name(&folder),
        });
        let cause = format!(
            "it is no built-in rule (see `sim rules`) or rule string (such as B36/S23), and there is no {} in {}",
            quoted(format!("{}.rule", stem(name)).as_bytes()),
            either(folders)
        );
        refusal(name, cause).with_help(
            "Golly's rules come with Golly (`apt install golly`), and LifeWiki has many more; \
             name their folder with --rules-dir, or give a .rule or .toml file to --rule",
        )
    }
}

/// The name of the file for a rule, without its ending. It can't lead out of a folder.
fn stem(name: &str) -> String {
    printable(&name.replace(['/', '\\'], "_"))
}

/// Gives `rule` the colours of the `.rule` file at `path`.
fn paint(rule: &mut Rule, path: &Path) -> Result<()> {
    let in_file = |error: Error| error.with_path(path);
    let bytes = source::read(path, LARGEST_FILE_MIB).map_err(in_file)?;
    RuleFile::parse(Text { name: &path_name(path), bytes: &bytes }).map_err(in_file)?.paint(rule);
    Ok(())
}

pub fn refusal(name: &str, cause: impl Display) -> Error {
    Error::refused(format_args!("the rule {}: {cause}", quoted(name.as_bytes())))
}
