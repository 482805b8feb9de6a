//! A question on the last line, and the answer that is being typed.

use std::path::PathBuf;

use sim_model::wording::printable;

use super::keys::KeyPress;

const CTRL_U: char = '\x15';
/// No path has more bytes.
const LONGEST_ANSWER: usize = 4096;

pub enum Question {
    Generation,
    FileName,
    /// Whether to replace this file.
    Replace(PathBuf),
    /// Whether to quit, although there are edits that no file has.
    Quit,
}

pub struct Prompt {
    pub question: Question,
    pub answer: String,
}

impl Prompt {
    pub fn new(question: Question) -> Prompt {
        Prompt { question, answer: String::new() }
    }

    /// Obeys a key that changes the answer.
    pub fn edit(&mut self, key: KeyPress) {
        match key {
            KeyPress::Backspace => {
                self.answer.pop();
            }
            KeyPress::Char(CTRL_U) => self.answer.clear(),
            KeyPress::Char(character) if !character.is_control() && self.answer.len() < LONGEST_ANSWER => {
                self.answer.push(character);
            }
            _ => {}
        }
    }

    /// The question and the answer so far, safe to show.
    pub fn line(&self) -> String {
        printable(&match &self.question {
            Question::Generation => format!("go to generation: {}", self.answer),
            Question::FileName => format!("save as (.rle, .mc, .png, ...): {}", self.answer),
            Question::Replace(path) => format!("{} exists. Replace it? (y/n) ", path.display()),
            Question::Quit => "your edits aren't saved. Quit? (y/n) ".into(),
        })
    }
}
