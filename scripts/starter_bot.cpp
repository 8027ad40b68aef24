// A 2048 bot to copy: change `choose`, then run
//   g++ -O2 -o bot starter_bot.cpp && tilefish check ./bot

#include <algorithm>
#include <cmath>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

// Tile values, row by row from the top left, 0 for empty. A double holds every tile exactly.
using Board = std::vector<double>;

// A slide's first cell, the step to the next line, the step along a line, and the number of lines.
struct Slide {
    const char* name;
    int first, across, along, lines;
};

// The board after a slide. The slide is illegal if that is the same board.
Board slid(const Board& board, const Slide& slide) {
    Board after(board.size());
    int cells = board.size();
    for (int line = 0; line < slide.lines; line++) {
        int start = slide.first + line * slide.across, to = start;
        for (int step = 0; step < cells / slide.lines; step++) {
            double tile = board[start + step * slide.along];
            if (tile == 0) continue;
            bool merges = after[to] == tile && tile < std::ldexp(2, std::max(cells, 16));
            if (after[to] != 0 && !merges) to += slide.along;
            after[to] += tile;
            if (merges) to += slide.along;
        }
    }
    return after;
}

// The legal slide that leaves the most empty cells.
std::string choose(const Board& board, int rows) {
    int width = board.size() / rows;
    const Slide slides[] = {{"left", 0, width, 1, rows}, {"up", 0, 1, width, width},
                            {"right", width - 1, width, -1, rows}, {"down", (rows - 1) * width, 1, -width, width}};
    std::string best = "none";
    long most = -1;
    for (const Slide& slide : slides) {
        Board after = slid(board, slide);
        long empty = std::count(after.begin(), after.end(), 0);
        if (after != board && empty > most) best = slide.name, most = empty;
    }
    return best;
}

int main() {
    Board board;
    int rows = 1;
    // Stdout is for replies, and std::endl flushes it. Print anything else to std::cerr.
    for (std::string line; std::getline(std::cin, line);) {
        int slashes = std::count(line.begin(), line.end(), '/');
        std::replace(line.begin(), line.end(), '/', ' ');
        std::istringstream words(line);
        std::string command;
        words >> command;
        if (command == "u2i") std::cout << "id name Starter\nid author you\nid protocol 1\nid sizes 2x2-8x8\nu2iok" << std::endl;
        else if (command == "isready") std::cout << "readyok" << std::endl;
        else if (command == "go") std::cout << "bestmove " << choose(board, rows) << std::endl;
        else if (command == "quit") break;
        else if (command == "setboard") {
            board.clear(), rows = slashes + 1;
            for (double tile; words >> tile;) board.push_back(tile);
        }
    }
}
