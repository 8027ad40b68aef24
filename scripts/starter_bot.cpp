// A 2048 bot to copy: change `choose`, then run
//   g++ -O2 -o bot starter_bot.cpp && tilefish check ./bot

#include <algorithm>
#include <array>
#include <iostream>
#include <sstream>
#include <string>

using Board = std::array<int, 16>;  // Tile values, row by row from the top left, 0 for empty.

// A slide's first cell, the step to the next line, and the step along a line.
struct Slide {
    const char* name;
    int first, across, along;
};
const Slide SLIDES[] = {{"left", 0, 4, 1}, {"up", 0, 1, 4}, {"right", 3, 4, -1}, {"down", 12, 1, -4}};

// The board after a slide. The slide is illegal if that is the same board.
Board slid(const Board& board, const Slide& slide) {
    Board after{};
    for (int line = 0; line < 4; line++) {
        int start = slide.first + line * slide.across, to = start;
        for (int step = 0; step < 4; step++) {
            int tile = board[start + step * slide.along];
            if (tile == 0) continue;
            bool merges = after[to] == tile && tile < 131072;
            if (after[to] != 0 && !merges) to += slide.along;
            after[to] += tile;
            if (merges) to += slide.along;
        }
    }
    return after;
}

// The legal slide that leaves the most empty cells.
std::string choose(const Board& board) {
    std::string best = "none";
    long most = -1;
    for (const Slide& slide : SLIDES) {
        Board after = slid(board, slide);
        long empty = std::count(after.begin(), after.end(), 0);
        if (after != board && empty > most) best = slide.name, most = empty;
    }
    return best;
}

int main() {
    Board board{};
    // Stdout is for replies, and std::endl flushes it. Print anything else to std::cerr.
    for (std::string line; std::getline(std::cin, line);) {
        std::replace(line.begin(), line.end(), '/', ' ');
        std::istringstream words(line);
        std::string command;
        words >> command;
        if (command == "u2i") std::cout << "id name Starter\nid author you\nid protocol 1\nu2iok" << std::endl;
        else if (command == "isready") std::cout << "readyok" << std::endl;
        else if (command == "setboard") for (int& tile : board) words >> tile;
        else if (command == "go") std::cout << "bestmove " << choose(board) << std::endl;
        else if (command == "quit") break;
    }
}
