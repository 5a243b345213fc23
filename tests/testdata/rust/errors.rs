use std::error::Error;
use std::fmt;
use std::num::ParseIntError;

#[derive(Debug)]
enum Setting {
    NoEquals(String),
    Number { line: usize, cause: ParseIntError },
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Setting::NoEquals(text) => write!(f, "no '=' in {:?}", text),
            Setting::Number { line, cause } => write!(f, "line {}: {}", line, cause),
        }
    }
}

impl Error for Setting {}

fn total(text: &str) -> Result<i32, Box<dyn Error>> {
    let mut sum = 0i32;
    for (line, entry) in text.lines().enumerate() {
        let (_, value) = entry.split_once('=').ok_or_else(|| Setting::NoEquals(entry.to_owned()))?;
        let value = value.trim().parse().map_err(|cause| Setting::Number { line, cause })?;
        sum = sum.checked_add(value).ok_or("too large")?;
    }
    Ok(sum)
}

fn main() {
    for text in ["a = 1\nb = -5", "a = 1\nb", "a = 1\nb = x", "a = 2147483647\nb = 1"] {
        match total(text) {
            Ok(sum) => println!("{}", sum),
            Err(e) => println!("{} ({})", e, e.is::<Setting>()),
        }
    }
}
