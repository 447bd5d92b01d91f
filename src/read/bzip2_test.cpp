#include "read/bzip2.h"

#include <bzlib.h>
#include <gtest/gtest.h>

#include <array>
#include <utility>

#include "base/error.h"
#include "base/random.h"
#include "read/bzip2_block.h"

namespace footfall {
namespace {

// The text, or one of these.
constexpr std::string_view kDamaged = "<damaged>";
constexpr std::string_view kEndsEarly = "<ends early>";

std::string compress(std::string text, int level) {
  std::string packed((2 * text.size()) + 600, '\0');
  unsigned size = packed.size();
  EXPECT_EQ(BZ2_bzBuffToBuffCompress(packed.data(), &size, text.data(), text.size(), level, 0, 0), BZ_OK);
  return packed.substr(0, size);
}

// The model: the library alone, one stream after another.
std::string decode_serially(std::string_view in) {
  std::string text;
  std::string buffer(1 << 16, '\0');
  while (true) {
    while (in.starts_with('\0')) in.remove_prefix(1);
    if (in.empty()) return text;
    bz_stream stream{};
    BZ2_bzDecompressInit(&stream, 0, 0);
    int status = BZ_OK;
    for (std::span<char> room; status == BZ_OK && room.empty();) {
      room = buffer;
      status = with_buffers(stream, in, room, BZ2_bzDecompress);
      text.append(buffer.data(), room.data());
    }
    BZ2_bzDecompressEnd(&stream);
    if (status != BZ_STREAM_END) return std::string(status == BZ_OK ? kEndsEarly : kDamaged);
  }
}

// With input and room in pieces of any size.
std::string decode(std::string_view file, Random& random) {
  const auto decoder = bzip2_decoder();
  const size_t most = size_t{1} << (file.size() < 2000 ? random.below(12) : 8 + random.below(10));
  std::string text;
  std::string buffer(1 + random.below(1 << 17), '\0');
  try {
    while (true) {
      std::string_view in = file.substr(0, 1 + random.below(most));
      const size_t offered = in.size();
      std::span<char> room = buffer;
      const bool complete = decoder->step(in, room);
      file.remove_prefix(offered - in.size());
      text.append(buffer.data(), room.data());
      if (offered == 0 && room.size() == buffer.size()) return complete ? text : std::string(kEndsEarly);
    }
  } catch (const Error&) {
    return std::string(kDamaged);
  }
}

// A block's header maps the byte values that it uses, so these values put `magic` inside every block.
std::string alphabet_spelling(uint64_t magic) {
  std::string alphabet;
  for (int bit = 0; bit < kBzip2MagicBits; ++bit) {
    if ((magic >> (kBzip2MagicBits - 1 - bit) & 1) != 0) alphabet += static_cast<char>(64 + bit);
  }
  return alphabet;
}

// No letter comes twice in a row, since a run would add its length to the values used.
std::string random_text(size_t size, std::string_view alphabet, Random& random) {
  std::string text(size, '\0');
  size_t letter = 0;
  for (char& c : text) c = alphabet[letter = (letter + 1 + random.below(3)) % alphabet.size()];
  return text;
}

std::string random_text(size_t size, Random& random) {
  const std::array alphabets{alphabet_spelling(kBzip2BlockMagic), alphabet_spelling(kBzip2EndMagic),
                             std::string("abcdef \n")};
  return random_text(size, alphabets[random.below(alphabets.size())], random);
}

size_t count_magics(std::string_view file, uint64_t magic) {
  BitWindow window;
  window.append(file);
  size_t count = 0;
  for (uint64_t at = 0; at + kBzip2MagicBits <= window.end(); ++at) count += window.bits(at, kBzip2MagicBits) == magic;
  return count;
}

TEST(Bzip2, IsNotMisledByAMagicInsideABlock) {
  Random random(1);
  for (const auto& [magic, real] : {std::pair(kBzip2BlockMagic, 3U), std::pair(kBzip2EndMagic, 1U)}) {
    const std::string text = random_text(250'000, alphabet_spelling(magic), random);
    const std::string file = compress(text, 1);
    ASSERT_EQ(count_magics(file, magic), real + 3);
    EXPECT_TRUE(decode(file, random) == text);
  }
}

TEST(Bzip2, GivesTheTextOfAnyStreams) {
  for (uint64_t seed = 0; seed < 25; ++seed) {
    Random random(seed);
    std::string text;
    std::string file;
    for (uint64_t streams = 1 + random.below(12); streams > 0; --streams) {
      const std::string part = random_text(random.below(random.chance(0.1) ? 450'000 : 1 << random.below(10)), random);
      text += part;
      file += compress(part, 1 + random.below(3));
      if (random.chance(0.2)) file.append(random.below(600), '\0');
    }
    EXPECT_TRUE(decode(file, random) == text) << "seed " << seed;
  }
}

TEST(Bzip2, GivesABlockOfLongRunsInPieces) {
  Random random(2);
  for (const size_t size : {size_t{2} << 20, (size_t{2} << 20) + 1, size_t{11} << 20}) {
    const std::string text(size, 'x');
    EXPECT_TRUE(decode(compress(text, 1) + compress("end", 9), random) == text + "end") << size;
  }
}

TEST(Bzip2, FailsAsTheLibraryDoesAtEveryCutAndFlippedBit) {
  Random random(3);
  const std::string file =
      compress(random_text(60, alphabet_spelling(kBzip2BlockMagic), random), 1) + compress("", 1) + compress("a", 1);
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_EQ(decode(file.substr(0, size), random), decode_serially(file.substr(0, size))) << "cut at " << size;
  for (size_t bit = 0; bit < 8 * file.size(); ++bit) {
    std::string damaged = file;
    damaged[bit / 8] ^= 1 << (bit % 8);
    EXPECT_EQ(decode(damaged, random), decode_serially(damaged)) << "bit " << bit;
  }
}

TEST(Bzip2, FailsAsTheLibraryDoesInAFileOfManyBlocks) {
  Random random(4);
  const std::string file = compress(random_text(420'000, random), 1) + compress(random_text(150'000, random), 2);
  for (int round = 0; round < 30; ++round) {
    std::string damaged = file;
    const size_t at = random.below(file.size());
    if (round % 3 == 0) damaged.resize(at);
    if (round % 3 == 1) damaged[at] ^= 1 << random.below(8);
    if (round % 3 == 2) damaged.erase(at, 1 + random.below(30'000));
    EXPECT_TRUE(decode(damaged, random) == decode_serially(damaged)) << "round " << round;
  }
}

TEST(Bzip2, HoldsABlockToTheSizeThatItsStreamStates) {
  Random random(5);
  std::string file = compress(random_text(150'000, random), 2);
  file[3] = '1';
  EXPECT_EQ(decode(file, random), kDamaged);
}

TEST(Bzip2, ReadsLittleAheadForAFilesStart) {
  Random random(6);
  const std::string file = compress(random_text(1'000'000, "abcdefgh", random), 1);
  const auto decoder = bzip2_decoder();
  std::string start(64 << 10, '\0');
  size_t taken = 0;
  for (std::span<char> room = start; !room.empty();) {
    std::string_view in = std::string_view(file).substr(taken, 1000);
    decoder->step(in, room);
    taken += 1000 - in.size();
  }
  EXPECT_LT(taken, file.size() / 5);
}

}  // namespace
}  // namespace footfall
