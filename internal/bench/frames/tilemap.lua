local scene = {}
local world = require("world")
local frame, batch, quads = -1
local batchColumn, batchRow

function scene.load(sheet, sheetQuads)
  batch, quads = love.graphics.newSpriteBatch(sheet), sheetQuads
  local glyphs = {}
  for code = 32, 126 do glyphs[#glyphs + 1] = string.char(code) end
  love.graphics.setFont(love.graphics.newImageFont("font.png", table.concat(glyphs)))
end

function scene.update()
  frame = frame + 1
end

-- The batch holds the tiles in view, and is filled again only when the view crosses a tile.
local function fillBatch(firstColumn, firstRow)
  batchColumn, batchRow = firstColumn, firstRow
  batch:clear()
  for _, layer in ipairs(world.layers) do
    for row = 0, 12 do
      for column = 0, 20 do
        local tile = layer[(firstRow + row) * world.width + firstColumn + column + 1]
        if tile > 0 then batch:add(quads[tile], column * 16, row * 16) end
      end
    end
  end
end

function scene.draw()
  local x, y = frame * 3 % 1600, frame % 1600
  local column, row = math.floor(x / 16), math.floor(y / 16)
  if column ~= batchColumn or row ~= batchRow then fillBatch(column, row) end
  love.graphics.clear(0, 0, 0)
  love.graphics.draw(batch, -(x % 16), -(y % 16))
  for line = 0, 7 do
    love.graphics.print(("Line %d: the camera is at %d, %d"):format(line, x, y), 8, 8 + line * 20)
  end
end

return scene
