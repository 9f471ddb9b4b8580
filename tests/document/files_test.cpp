#include "document/files.hpp"

#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include "document/decoding.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Files, AreUnpackedIfGzippedAndRefusedIfCutShort) {
  TempFolder folder;
  gzFile file = gzopen(folder.path("a.gz").c_str(), "wb");
  gzputs(file, "some text that is packed");
  gzclose(file);
  EXPECT_EQ(read_file(folder.path("a.gz"), {}, {}), "some text that is packed");

  const std::string twice = folder.write("twice.gz", folder.read("a.gz") + folder.read("a.gz"));
  EXPECT_EQ(read_file(twice, {}, {}), "some text that is packedsome text that is packed");

  const std::string cut = folder.write("cut.gz", folder.read("a.gz").substr(0, 20));
  EXPECT_THAT(error_of([&] { return read_file(cut, {}, {}); }), HasSubstr("damaged"));
  EXPECT_THAT(error_of([&] { return read_file(folder.path("no"), Origin::of("s", 4), {}); }),
              testing::AllOf(StartsWith("s:4: "), HasSubstr("No such file")));
}

// As a stream is written: its size is not stated.
std::string zstd_frame(const std::string& text) {
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, 0);
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(ZSTD_compress2(context, frame.data(), frame.size(), text.data(), text.size()));
  ZSTD_freeCCtx(context);
  return frame;
}

TEST(Files, AreUnpackedFromEveryFrameOfZstd) {
  TempFolder folder;
  const std::string long_line(1 << 19, 'x');
  const std::string packed = zstd_frame("first\n") + zstd_frame("") + zstd_frame(long_line);
  const auto read = [&](const std::string& bytes) {
    return read_file(folder.write("a", bytes), {}, {});
  };
  EXPECT_EQ(read(packed), "first\n" + long_line);
  EXPECT_THAT(error_of([&] { return read(packed.substr(0, packed.size() - 2)); }),
              HasSubstr("cut short"));
  EXPECT_THAT(error_of([&] { return read(packed + "and other bytes"); }), HasSubstr("damaged"));
  EXPECT_THAT(error_of([&] { return decompressed(packed, 1000, {}); }), HasSubstr("more than"));
}

TEST(Files, AreDecodedAsTheirByteOrderMarkSays) {
  using namespace std::string_literals;
  TempFolder folder;
  const auto read = [&](const std::string& bytes) {
    return read_file(folder.write("a", bytes), {}, {});
  };
  for (const std::string& bytes :
       {"\xEF\xBB\xBFz\xC3\xA9"s, "\xFF\xFEz\0\xE9\0"s, "\xFE\xFF\0z\0\xE9"s}) {
    EXPECT_EQ(read(bytes), "z\xC3\xA9");
  }
  // PowerShell's `>>` appends UTF-16 to whatever is there, and other shells UTF-8.
  EXPECT_THAT(error_of([&] { return read("\xFF\xFEz\0\n\0odd"s); }),
              HasSubstr("a:2: this is not UTF-16"));
}

TEST(Files, HoldTheSameDocumentsAsPowerShellSavesThem) {
  TempFolder folder;
  for (const auto& [name, text] : {std::pair("a.yaml", "a: 7\r\n"), {"a.json", "{\"a\": 7}\r\n"}}) {
    std::string wide = "\xFF\xFE";
    for (const char letter : std::string_view(text)) wide += {letter, '\0'};
    EXPECT_EQ(read_documents(folder.write(name, wide), {}, {}).at(0)["a"].text, "7");
    EXPECT_THAT(error_of([&, &file = name] {
                  return read_documents(folder.write(file, wide.substr(2)), {}, {});
                }),
                HasSubstr("UTF-16 with no byte-order mark"));
  }
}

}  // namespace
}  // namespace muster::test
