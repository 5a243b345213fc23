use std::borrow::Cow;
use std::io::{BufRead, Cursor};

fn tidy(text: &str) -> Cow<'_, str> {
    if text.contains("  ") {
        return text.split_whitespace().collect::<Vec<_>>().join(" ").into();
    }
    text.into()
}

fn main() {
    for line in Cursor::new("Straße  nach Ωmega\n日本語 text, plain text\n").lines() {
        let line = line.unwrap();
        let clean = tidy(&line);
        println!("{} | {} | {}", clean.to_uppercase(), clean.chars().rev().collect::<String>(), clean.replace("text", "<>"));
        println!("{} {} {:?} {:?}", clean.len(), clean.encode_utf16().count(), clean.rfind("ext"), clean.get(1..5));
    }
    println!("{} {}", String::from_utf8_lossy(b"ok\xF0\x9F\x98 then").escape_unicode(), String::from_utf8(vec![0xC3, 0x28]).is_err());
}
