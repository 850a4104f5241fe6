#pragma once

class Lexer;
class Parser {
public:
    Parser();
    ~Parser() { delete lexer_; } // expect: type-mismatch
private:
    Lexer *lexer_;
};
