-- Traders keep stock by name, and a ledger is ranked and written out.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local goods = { "iron", "wood", "silk", "salt", "amber", "wool", "wine", "glass" }
local traders, written = {}, 0
for i = 0, 49 do traders[i + 1] = { name = "trader_" .. i, stock = {}, gold = 1000 } end
for day = 0, 1999 do
  for _ = 1, 1000 do
    local trader = traders[roll(50) + 1]
    local item = goods[roll(8) + 1] .. "_" .. roll(5)
    local held = trader.stock[item] or 0
    if held > 3 then
      trader.stock[item], trader.gold = nil, trader.gold + held * 11
    else
      trader.stock[item], trader.gold = held + 1, trader.gold - 10
    end
  end
  local ranked, rows = {}, {}
  for i, trader in ipairs(traders) do ranked[i] = trader end
  table.sort(ranked, function(a, b) return a.gold > b.gold or a.gold == b.gold and a.name < b.name end)
  for i, trader in ipairs(ranked) do rows[i] = string.format("day %04d: %s has %d", day, trader.name, trader.gold) end
  written = written + #table.concat(rows, "\n") + ranked[1].gold
end
print(written)
